"""Derive a gold standard from a term and annotations. Matrices are genes × the ontology's terms, direct."""

from collections.abc import Iterable, Mapping, Sequence

import numpy as np

from scoring.built.release import Release
from scoring.core.ontology import Ontology
from scoring.core.sparse import Sparse, indicator
from scoring.core.standard import Standard
from scoring.errors import InputError, quoted
from scoring.formats.ontologies.read import read_ontology
from scoring.formats.tables import read_columns


def find_term(ontology: Ontology, term: str) -> int:
    """By its id, or by its whole name in any case."""
    name = " ".join(term.split()).casefold()
    found = ontology.current(term.strip()) or [
        at for at, one in enumerate(ontology.terms) if name and one.name.casefold() == name
    ]
    if not found:
        raise InputError(f"{quoted(term)} is not a current term of the ontology")
    if len(found) > 1:
        ids = ", ".join(ontology.terms[at].id for at in found[:5])
        raise InputError(f"{quoted(term)} stands for several terms, such as {ids}; give the id of one")
    return found[0]


def genes_of_term(ontology: Ontology, term: str, genes: Sequence[str], direct: Sparse) -> frozenset[str]:
    below = ontology.below([find_term(ontology, term)])
    return frozenset(genes[row] for row in (direct @ below).nonzero()[0].tolist())


def genes_of_branch(ontology: Ontology, term: str, genes: Sequence[str], direct: Sparse) -> frozenset[str]:
    """Those of which something is known in the term's branch. The root itself says nothing."""
    branch = ontology.terms[find_term(ontology, term)].namespace
    telling = [one.namespace == branch and bool(one.is_a or one.part_of) for one in ontology.terms]
    # A flat vocabulary has no root: each of its terms says something.
    telling = telling if any(telling) else [one.namespace == branch for one in ontology.terms]
    return frozenset(genes[row] for row in np.flatnonzero(direct @ np.array(telling, float)).tolist())


def derive_standard(
    ontology: Ontology,
    term: str,
    genes: Sequence[str],
    snapshots: Mapping[str, Sparse],
    withhold: Iterable[str] = (),
    first: tuple[str, frozenset[str]] | None = None,
) -> Standard:
    """Each snapshot that adds a gene makes a tier, after the tier `first` if that is given.

    Negatives and withheld genes come from the earliest snapshot. Negatives from a later one would
    leave out the very genes that turned out positive.
    """
    earliest = next(iter(snapshots.values()))
    listed = [(name, genes_of_term(ontology, term, genes, direct)) for name, direct in snapshots.items()]
    (name, positives), *later = [first, *listed] if first else listed
    withheld = frozenset[str]().union(*(genes_of_term(ontology, one, genes, earliest) for one in withhold))
    negatives = genes_of_branch(ontology, term, genes, earliest) - positives - withheld
    if not positives - withheld:
        raise InputError(f"{name} has no gene of {term} that is not withheld")
    if not negatives:
        raise InputError(f"no gene is annotated elsewhere in the branch of {term}, so there is no negative")
    standard = Standard({}, negatives, withheld).with_tier(name, positives)
    for name, positives in later:
        if positives - withheld - standard.versions[-1].positives:
            standard = standard.with_tier(name, positives)
    return standard


def released_standard(release: Release, term: str) -> Standard:
    """What a team knows of any term of the release's ontology."""
    ontology = read_ontology(release.path / "ontology.obo")
    genes, terms = read_columns(release.path / "annotations.tsv", "gene", "term")
    pairs = zip(release.genes.positions(genes).tolist(), map(ontology.index.__getitem__, terms), strict=True)
    direct = indicator(pairs, (len(release.genes), len(ontology)))
    return derive_standard(ontology, term, release.genes.names, {"the release": direct})
