"""Read the stanzas of an ontology of any accepted format, told apart by content."""

import re
from contextlib import closing
from pathlib import Path

from scoring.errors import InputError, quoted
from scoring.formats.ontologies.stanzas.obo import obo_stanzas
from scoring.formats.ontologies.stanzas.obograph import obograph_stanzas
from scoring.formats.ontologies.stanzas.owl import owl_stanzas
from scoring.formats.ontologies.stanzas.stanza import Stanza
from scoring.formats.text import read_document

PLAIN_ID = re.compile(r"""[^\s\\!{}"]+""")
OTHER_OWL_SYNTAX = re.compile(rb"@prefix|@base|Prefix[(:]|Ontology\(")


def read_stanzas(path: Path) -> list[Stanza]:
    """One stanza for each id, whose links all lead to defined terms."""
    with closing(read_document(path)) as chunks:
        start = next(chunks, b"").lstrip()
    if OTHER_OWL_SYNTAX.match(start):
        raise InputError("this syntax of OWL is not read; use RDF/XML, OBO or OBO-graph JSON", path)
    reader = {b"{": obograph_stanzas, b"<": owl_stanzas}.get(start[:1], obo_stanzas)
    by_id: dict[str, Stanza] = {}
    for stanza in reader(path):
        for id_ in (stanza.id, *stanza.alt_ids):
            if not PLAIN_ID.fullmatch(id_) or not id_.isprintable():
                cause = f"{quoted(id_)} cannot be a term's id" if id_ else "a term has no id"
                raise InputError(cause, path, stanza.line)
        if (first := by_id.setdefault(stanza.id, stanza)) is not stanza:
            _merge(first, stanza)
    if all(stanza.obsolete for stanza in by_id.values()):
        raise InputError("no current term found; an ontology is OBO with [Term] stanzas, OBO-graph JSON or OWL", path)
    _settle_links(by_id)
    return list(by_id.values())


def _merge(first: Stanza, second: Stanza) -> None:
    """Stanzas with one id describe one term."""
    first.name, first.obsolete = first.name or second.name, first.obsolete or second.obsolete
    first.alt_ids += second.alt_ids
    first.is_a += second.is_a
    first.part_of += second.part_of
    first.replaced_by += second.replaced_by


def _settle_links(by_id: dict[str, Stanza]) -> None:
    """A link to a merged id moves to its term, and one to an id that is never defined goes."""
    current = {id_ for id_, stanza in by_id.items() if not stanza.obsolete}
    leads_to = {id_: id_ for id_ in by_id}
    leads_to |= {old: stanza.id for stanza in by_id.values() for old in stanza.alt_ids if old not in current}

    def settled(ids: list[str]) -> list[str]:
        return ids if current.issuperset(ids) else [leads_to[id_] for id_ in ids if id_ in leads_to]

    for stanza in by_id.values():
        stanza.is_a, stanza.part_of = settled(stanza.is_a), settled(stanza.part_of)
        stanza.replaced_by = settled(stanza.replaced_by)
