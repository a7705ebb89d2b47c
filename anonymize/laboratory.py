"""Fill in a laboratory's order with what the challenge knows of each gene."""

from collections.abc import Collection

from anonymize.sets.knowledge import Knowledge
from anonymize.sources.identifiers import FILE_SYMBOL, GeneNames
from scoring.studies.derive import genes_of_branch
from scoring.studies.sheet import LaboratoryOrder

# In the usual identifier table: the systematic name, and then the symbol.
READABLE_TIERS = (1, 2)


def laboratory_order(
    known: Knowledge, term: str, plates: int, controls: int, tested: Collection[str]
) -> LaboratoryOrder:
    annotated = genes_of_branch(known.ontology, term, list(known.rows), known.direct())
    return LaboratoryOrder(plates, controls, tested, annotated, _readable_names(known.names))


def _readable_names(names: GeneNames) -> dict[str, str]:
    """What a laboratory calls each gene, since an id alone finds no strain in a freezer."""
    found: dict[str, list[str]] = {}
    for name, gene, tier in sorted(names.entries, key=lambda entry: (entry[2], entry[0])):
        if name != gene and (tier in READABLE_TIERS or (tier == FILE_SYMBOL and gene not in found)):
            found.setdefault(gene, []).append(name)
    return {gene: ", ".join(own[:2]) for gene, own in found.items()}
