"""The stanzas of an OBO-graph JSON file."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from scoring.errors import InputError
from scoring.formats.ontologies.stanzas.stanza import PART_OF, Stanza, as_word, local_name, short_id, with_namespace
from scoring.formats.text import decode, read_document


def obograph_stanzas(path: Path) -> list[Stanza]:
    try:
        document = json.loads(decode(b"".join(read_document(path))))
        return [stanza for graph in document["graphs"] for stanza in _graph_stanzas(graph)]
    except json.JSONDecodeError as error:
        raise InputError(f"this is not valid JSON ({error.msg})", path, error.lineno) from None
    except KeyError, TypeError, AttributeError, ValueError, RecursionError:
        cause = "this is not OBO-graph JSON, which has `graphs` of `nodes` (id, lbl, meta) and `edges` (sub, pred, obj)"
        raise InputError(cause, path) from None


def _graph_stanzas(graph: Any) -> list[Stanza]:
    stanzas, nodes = {}, graph.get("nodes") or ()
    # Where types are given, a node without one is a subset or a kind of synonym.
    typed = any(node.get("type") == "CLASS" for node in nodes)
    for node in nodes:
        if node.get("type") == ("CLASS" if typed else None):
            stanza = stanzas[node["id"]] = Stanza(short_id(node["id"]))
            stanza.annotate("label", node.get("lbl") or "")
            stanza.obsolete = (node.get("meta") or {}).get("deprecated") in (True, "true")
            for predicate, value in _annotations(node):
                stanza.annotate(predicate, value)
    for edge in graph.get("edges") or ():
        if child := stanzas.get(edge["sub"]):
            if edge["pred"] == "is_a":
                child.is_a.append(short_id(edge["obj"]))
            elif short_id(edge["pred"]) in PART_OF:
                child.part_of.append(short_id(edge["obj"]))
    default = next((value for name, value in _annotations(graph) if local_name(name) == "default-namespace"), "")
    return with_namespace((stanza for stanza in stanzas.values() if stanza.described), as_word(default))


def _annotations(owner: Any) -> Iterator[tuple[str, str]]:
    for annotation in (owner.get("meta") or {}).get("basicPropertyValues") or ():
        yield annotation["pred"], str(annotation.get("val", ""))
