"""Read an ontology of any accepted format, through pronto."""

import io
import warnings
from pathlib import Path

from pronto.ontology import Ontology as Document
from pronto.utils.meta import typechecked

from scoring.core.ontology import Ontology, Term
from scoring.errors import InputError, quoted
from scoring.formats.ontologies.stanzas.read import read_stanzas
from scoring.formats.ontologies.stanzas.stanza import Stanza

PREAMBLE = "format-version: 1.4\n[Typedef]\nid: part_of\n"


# pronto checks the types of its own calls, which would take a third of the time.
@typechecked.disabled()
def read_ontology(path: Path) -> Ontology:
    stanzas = read_stanzas(path)
    current = {stanza.id: stanza for stanza in stanzas if not stanza.obsolete}
    terms = []
    for term in _graph(current, path).terms():
        stanza = current[_plain(term.id)]
        is_a = tuple(_plain(parent.id) for parent in term.superclasses(distance=1, with_self=False))
        part_of = tuple(_plain(id_) for ids in term.relationships.values() for id_ in ids.ids) if stanza.part_of else ()
        terms.append(Term(stanza.id, " ".join(stanza.name.split()) or stanza.id, stanza.namespace, is_a, part_of))
    successors = {stanza.id: stanza.replaced_by for stanza in stanzas if stanza.obsolete}
    return Ontology(terms, successors | {old: [stanza.id] for stanza in stanzas for old in stanza.alt_ids})


def _plain(id_: str) -> str:
    """pronto escapes an id's second colon."""
    return id_.replace("\\", "")


def _graph(current: dict[str, Stanza], path: Path) -> Document:
    """pronto gets only ids and links: it rejects official releases over other lines, and follows any `import:`."""
    frames = [
        f"[Term]\nid: {id_}\n"
        + "".join([f"is_a: {parent}\n" for parent in stanza.is_a if parent in current])
        + "".join([f"relationship: part_of {whole}\n" for whole in stanza.part_of if whole in current])
        for id_, stanza in current.items()
    ]
    text = PREAMBLE + "".join(frames)
    try:
        with warnings.catch_warnings(action="ignore"):
            return Document(io.BytesIO(text.encode()), import_depth=0, threads=1, encoding="utf-8")
    except SyntaxError as error:
        id_ = text.split("\n")[: error.lineno][-1].rpartition(" ")[2]
        line = current[id_].line if id_ in current else None
        raise InputError(f"{quoted(id_)} is not an id that OBO allows", path, line) from None
    except (ValueError, KeyError, TypeError) as error:
        raise InputError(f"this is not a valid ontology ({error})", path) from None
