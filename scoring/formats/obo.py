"""Read an OBO ontology through pronto, and write one back."""

import io
import re
import warnings
from collections.abc import Iterator
from pathlib import Path

from pronto.ontology import Ontology as Document
from pronto.utils.meta import typechecked

from scoring.errors import InputError
from scoring.formats.text import read_lines
from scoring.ontology import Ontology, Term

# pronto rejects official releases over other lines, and follows `import:` to any URL or path.
STRUCTURAL = frozenset(("id", "name", "namespace", "alt_id", "is_a", "relationship", "is_obsolete", "replaced_by"))
PART_OF = frozenset(("part_of", "BFO:0000050", "OBO_REL:part_of"))
PREAMBLE = "format-version: 1.4\n[Typedef]\nid: part_of\n"
DEFAULT_NAMESPACE = "terms"
TRAILER = re.compile(r"""\s+\{\w+="[^{}]*\}\s*(?:!.*)?$|\s+!.*$""")
UNESCAPED = re.compile(r"\\.|([{}!])")


# pronto checks the types of its own calls, which would take a third of the time.
@typechecked.disabled()
def read_obo(path: Path) -> Ontology:
    lines, default_namespace = _structural_lines(path)
    terms, successors = [], {}
    for term in _parse(lines, path).terms():
        for old in term.alternate_ids:
            successors[old] = [term.id]
        if term.obsolete:
            successors.setdefault(term.id, list(term.replaced_by.ids))
            continue
        is_a = [parent.id for parent in term.superclasses(distance=1, with_self=False)]
        part_of = [id_ for targets in term.relationships.values() for id_ in targets.ids]
        name = " ".join((term.name or term.id).split())
        terms.append(Term(term.id, name, term.namespace or default_namespace, tuple(is_a), tuple(part_of)))
    if not terms:
        raise InputError("no current term found; an OBO ontology has [Term] stanzas", path)
    return Ontology(terms, successors)


def write_obo(path: Path, ontology: Ontology) -> None:
    with path.open("w", encoding="utf-8", newline="") as file:
        file.write("format-version: 1.4\n")
        for term in ontology.terms:
            name = re.sub(r"([\\{}!])", r"\\\1", term.name)
            file.write(f"\n[Term]\nid: {term.id}\nname: {name}\nnamespace: {term.namespace}\n")
            file.writelines(f"is_a: {parent}\n" for parent in term.is_a)
            file.writelines(f"relationship: part_of {parent}\n" for parent in term.part_of)
        for old, successors in ontology.successors.items():
            file.write(f"\n[Term]\nid: {old}\nis_obsolete: true\n")
            file.writelines(f"replaced_by: {new}\n" for new in successors)
        file.write("\n[Typedef]\nid: part_of\nname: part of\n")


def _parse(lines: list[tuple[int, str]], path: Path) -> Document:
    text = PREAMBLE + "".join(f"{line}\n" for _, line in lines)
    try:
        with warnings.catch_warnings(action="ignore"):
            return Document(io.BytesIO(text.encode()), import_depth=0, threads=1, encoding="utf-8")
    except SyntaxError as error:
        index = min(max((error.lineno or 0) - PREAMBLE.count("\n") - 1, 0), len(lines) - 1)
        raise InputError(f"this is not valid OBO ({error.msg})", path, lines[index][0]) from None
    except (ValueError, KeyError, TypeError) as error:
        raise InputError(f"this is not valid OBO ({error})", path) from None


def _structural_lines(path: Path) -> tuple[list[tuple[int, str]], str]:
    default_namespace, in_term = DEFAULT_NAMESPACE, False
    tagged: list[tuple[int, str, str]] = []
    for number, line in read_lines(path):
        tag, _, value = line.lstrip().partition(":")
        if tag.startswith("["):
            in_term = tag.startswith("[Term]")
        elif in_term and tag in STRUCTURAL and value.strip():
            tagged.append((number, tag, value.strip()))
        elif tag == "default-namespace" and value.strip():
            default_namespace = value.split()[0]
    return list(_tidied(tagged)), default_namespace


def _tidied(tagged: list[tuple[int, str, str]]) -> Iterator[tuple[int, str]]:
    """Drop comments, qualifiers, other relations and links to terms that are never defined."""
    defined = {value.split()[0] for _, tag, value in tagged if tag == "id"}
    merged_into, current = {}, ""
    for _, tag, value in tagged:
        if tag == "id":
            current = value.split()[0]
        elif tag == "alt_id" and value.split()[0] not in defined:
            merged_into[value.split()[0]] = current
    for number, tag, value in tagged:
        words = value.split()
        if tag == "id":
            yield number, "[Term]"
        if tag == "name":
            name = UNESCAPED.sub(lambda found: f"\\{found[1]}" if found[1] else found[0], TRAILER.sub("", value))
            yield number, f"name: {name}"
        elif tag in ("is_a", "replaced_by", "relationship"):
            if tag == "relationship":
                if words[0] not in PART_OF or len(words) < 2:
                    continue
                words.pop(0)
            if (target := merged_into.get(words[0], words[0])) in defined:
                yield number, f"{tag}: {'part_of ' if tag == 'relationship' else ''}{target}"
        else:
            yield number, f"{tag}: {words[0].lower() if tag == 'is_obsolete' else words[0]}"
