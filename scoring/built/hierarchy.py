"""A release's hierarchy.tsv: the parents and the information accretion of each of its terms."""

from collections.abc import Callable
from functools import cache, lru_cache
from pathlib import Path

import numpy as np

from scoring.built.release import HIERARCHY, Release
from scoring.core.arrays import Floats
from scoring.core.graph import Graph
from scoring.errors import InputError
from scoring.files import whole_or_nothing
from scoring.formats.tables import read_columns, write_table
from scoring.measures.per_gene.hosted import BranchTerms
lazy from scoring.core.annotations import DirectAnnotations
lazy from scoring.core.ontology import Ontology
lazy from scoring.formats.ontologies.read import read_ontology
lazy from scoring.measures.per_gene.accretion import accretion_of_all

COLUMNS = ("term", "parents", "weight")


def write_hierarchy(release: Release) -> None:
    """Written once by the build, so that scoring reads the ontology only for terms outside the challenge."""
    with whole_or_nothing(release.path / HIERARCHY) as draft:
        write_table(draft, COLUMNS, zip(*_derive_hierarchy(release), strict=True))


@lru_cache(8)
def terms_by_branch(release: Release) -> dict[str, BranchTerms]:
    path = release.path / HIERARCHY
    graph, accretion = Graph(len(release.terms), *release.parents), _numbers(read_columns(path, "weight")[0], path)
    branch_of = np.array([category.branch for category in release.term_categories])
    masks = {branch: branch_of == branch for branch in sorted(set(branch_of.tolist()))}
    return {
        branch: BranchTerms(np.flatnonzero(mask), graph.among(mask), accretion[mask]) for branch, mask in masks.items()
    }


def nearest_challenge_terms(release: Release, name: str) -> list[int]:
    """The challenge's terms that a score of this other term reaches first, on its ways up the release's ontology."""
    return _climber(release)(name)


@lru_cache(2)
def _climber(release: Release) -> Callable[[str], list[int]]:
    ontology = read_ontology(release.path / "ontology.obo")
    in_challenge = {term: at for at, term in enumerate(ontology.positions(release.terms.names).tolist())}
    parents = _parents(ontology)

    @cache
    def nearest(term: int) -> list[int]:
        reached, waiting = {term}, [term]
        while waiting:
            if (below := waiting.pop()) not in in_challenge:
                waiting += parents.get(below, set()) - reached
                reached.update(waiting)
        return [in_challenge[one] for one in reached if one in in_challenge]

    return lambda name: nearest(int(ontology.positions([name])[0]))


def _parents(ontology: Ontology) -> dict[int, set[int]]:
    parents: dict[int, set[int]] = {}
    for child, parent in zip(ontology.graph.children.tolist(), ontology.graph.parents.tolist(), strict=True):
        parents.setdefault(child, set()).add(parent)
    return parents


def _numbers(cells: list[str], path: Path) -> Floats:
    try:
        return np.array(cells, np.float64)
    except ValueError as error:
        raise InputError(f"this file of the built challenge is damaged ({error})", path) from None


def _derive_hierarchy(release: Release) -> list[list[str]]:
    """The columns of the file. A term between two of the challenge's is of a size between theirs, so is one too."""
    ontology = read_ontology(release.path / "ontology.obo")
    genes, terms = read_columns(release.path / "annotations.tsv", "gene", "term")
    bits = accretion_of_all(ontology, DirectAnnotations(genes, ontology.positions(terms)))
    chosen = ontology.positions(release.terms.names).tolist()
    parents, inside = _parents(ontology), set(chosen)
    listed = [" ".join(sorted(ontology.ids[one] for one in parents.get(term, set()) & inside)) for term in chosen]
    return [release.terms.names, listed, list(map(str, bits[chosen]))]
