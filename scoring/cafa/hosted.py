"""Fmax, weighted Fmax and Smin of a challenge's entries, over the challenge's terms."""

from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from scoring.arrays import Floats, Ints, Pairs
from scoring.cafa.graph import Graph, Grid
from scoring.cafa.sweep import PLAIN, WEIGHTED, Benchmark, Curves, Rules, best_row, sweep
from scoring.cafa.thresholds import Thresholds
from scoring.errors import InputError
from scoring.evaluation.names import CAFA_MEASURES
from scoring.evaluation.sets import EvaluationSet
from scoring.files import whole_or_nothing
from scoring.folder.release import Release, split_category
from scoring.formats.axis import UNKNOWN
from scoring.formats.tables import read_columns, write_table
lazy from scoring.cafa.accretion import accretion_of_all
lazy from scoring.cafa.branches import read_branches
lazy from scoring.cafa.inputs import Annotations

HIERARCHY = "hierarchy.tsv"
COLUMNS = ("term", "parents", "weight")
RULES = Rules(Thresholds(0.01))
CURVES = dict(zip(CAFA_MEASURES, ("f", "f_w", "s_w"), strict=True))
# A few genes at a time stay in the processor's cache.
GENES_AT_ONCE = 32


class Part(NamedTuple):
    """The challenge's terms in one branch."""

    terms: Ints
    graph: Graph
    accretion: Floats

    def genes_of(self, truth: EvaluationSet) -> Ints:
        """Those with a positive in this branch."""
        return np.flatnonzero(np.bincount(truth.positives.genes[np.isin(truth.positives.terms, self.terms)]))

    def inside(self, pairs: Pairs, genes: Ints) -> Pairs:
        """The pairs of these genes and this branch, numbered among them."""
        pairs = pairs.where(np.isin(pairs.genes, genes) & np.isin(pairs.terms, self.terms))
        return Pairs(np.searchsorted(genes, pairs.genes), np.searchsorted(self.terms, pairs.terms))

    def levels(self, scores: np.ndarray[Any, Any], genes: Ints) -> Grid:
        blocks = (genes[start : start + GENES_AT_ONCE] for start in range(0, len(genes), GENES_AT_ONCE))
        return np.vstack([RULES.thresholds.levels(scores[some].take(self.terms, axis=1)) for some in blocks]).T


def write_hierarchy(release: Release) -> None:
    """Written once by the build, so that scoring never reads the ontology."""
    with whole_or_nothing(release.path / HIERARCHY) as draft:
        write_table(draft, COLUMNS, zip(*_derive_hierarchy(release), strict=True))


def branch_measures(scores: np.ndarray[Any, Any], release: Release, truth: EvaluationSet) -> dict[str, list[float]]:
    """The values of CAFA_MEASURES, for each branch in which some gene of the set has a positive."""
    found = {}
    for branch, part in parts_of(release).items():
        if len(genes := part.genes_of(truth)):
            curves = _curves(scores, truth, genes, part)
            found[branch] = [best_value(curves, name) for name in CURVES.values()]
    return found


def best_value(curves: Curves, name: str) -> float:
    """An entry that reaches no threshold has the first one's values: F is 0, and S all there was to find."""
    return float(curves[name][best_row(curves, name) or 0])


def _curves(scores: np.ndarray[Any, Any], truth: EvaluationSet, genes: Ints, part: Part) -> Curves:
    positives, known = (part.inside(pairs, genes) for pairs in (truth.positives, truth.left_out))
    weightings = {PLAIN: np.ones(len(part.terms)), WEIGHTED: part.accretion}

    def enter_levels(grid: Grid, start: int) -> None:
        some = genes[start : start + grid.shape[1]]
        grid[:, : len(some)] = part.levels(scores, some)

    return sweep(Benchmark(part.graph, len(genes), positives, known, weightings, True), enter_levels, RULES)


@lru_cache(8)
def parts_of(release: Release) -> dict[str, Part]:
    path = release.path / HIERARCHY
    ids, listed, weights = read_columns(path, *COLUMNS)
    children = np.array([child for child, own in enumerate(listed) for _ in own.split()], np.int64)
    parents = release.terms.positions(" ".join(listed).split())
    if ids != release.terms.names or (parents == UNKNOWN).any():
        raise InputError("these are not the terms of the release", path)
    graph, accretion = Graph(len(ids), children, parents), _numbers(weights, path)
    branch_of = np.array([split_category(category)[0] for category in release.term_categories])
    masks = {branch: branch_of == branch for branch in sorted(set(branch_of.tolist()))}
    return {branch: Part(np.flatnonzero(mask), graph.among(mask), accretion[mask]) for branch, mask in masks.items()}


def _numbers(cells: list[str], path: Path) -> Floats:
    try:
        return np.array(cells, np.float64)
    except ValueError as error:
        raise InputError(f"this file of the built challenge is damaged ({error})", path) from None


def _derive_hierarchy(release: Release) -> list[list[str]]:
    """The columns of the file. A term between two of the challenge's is of a size between theirs, so is one too."""
    ontology = read_branches(release.path / "ontology.obo")
    genes, terms = read_columns(release.path / "annotations.tsv", "gene", "term")
    bits = accretion_of_all(ontology, Annotations(genes, ontology.positions(terms)))
    chosen = ontology.positions(release.terms.names).tolist()
    parents: dict[int, list[str]] = {term: [] for term in chosen}
    for _, first, graph in ontology.branches:
        for child, parent in zip((graph.children + first).tolist(), (graph.parents + first).tolist(), strict=True):
            if child in parents and parent in parents:
                parents[child].append(ontology.ids[parent])
    return [release.terms.names, [" ".join(sorted(own)) for own in parents.values()], list(map(str, bits[chosen]))]
