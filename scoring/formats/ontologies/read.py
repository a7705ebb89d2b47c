"""Read an ontology of any accepted format."""

from pathlib import Path

from scoring.core.ontology import Ontology
from scoring.formats.ontologies.cache import cached
lazy from scoring.formats.ontologies.stanzas.read import read_stanzas


def read_ontology(path: Path, cache: Path | None = None) -> Ontology:
    """`cache` is a folder that keeps the result for the next run."""
    return cached(path, cache, _parse) if cache else _parse(path)


def _parse(path: Path) -> Ontology:
    # pronto takes fifteen times as long on the full GO, and refuses old releases over lines that are not needed here.
    stanzas = read_stanzas(path)
    current = [one for one in stanzas if not one.obsolete]
    replaced = {one.id: one.replaced_by for one in stanzas if one.obsolete}
    return Ontology.of(
        ((one.id, one.name, one.namespace, one.is_a, one.part_of) for one in current),
        {old: one.id for one in current for old in one.alt_ids},
        replaced | {old: [one.id] for one in stanzas for old in one.alt_ids},
    )
