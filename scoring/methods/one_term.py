"""Three methods that rank all genes for one function, and their ensemble. docs/studies.md gives the formulas."""

from collections.abc import Iterable
from functools import cached_property

import numpy as np
from threadpoolctl import threadpool_limits  # type: ignore[import-untyped]
lazy from scipy.stats import hypergeom

from scoring.built.datasets import names_of_kind, read_matrix, read_network, read_properties
from scoring.built.release import Release
from scoring.core.arrays import Bools, Floats
from scoring.errors import InputError
from scoring.methods import relations
from scoring.methods.similarities import unit_profiles
from scoring.methods.spell import BalancedExpression, spell_scores

BIOPIXIE, MEFIT, SPELL, ENSEMBLE = "biopixie", "mefit", "spell", "ensemble"
TOO_FEW = "the methods learn from pairs of positive genes, so they need at least two"


class TermMethods:
    """Reads a release's data once, however often it is trained. A score is NaN where a method has no data."""

    def __init__(self, release: Release, expression: Iterable[str] = ()) -> None:
        """`expression` names the matrices that MEFIT and SPELL use; the default is all."""
        self.release, matrices = release, names_of_kind(release, "matrix")
        self.expression = list(dict.fromkeys(expression)) or matrices
        if unknown := set(self.expression) - set(matrices):
            raise InputError(f"there is no matrix {min(unknown)!r}; the release has {', '.join(matrices) or 'none'}")
        if not release.data_kinds:
            raise InputError("the release has no data set to learn from", release.path)

    def rank(self, method: str, known: Bools, negative: Bools) -> Floats:
        if method == ENSEMBLE:
            return self.rank_with_all(known, negative)[ENSEMBLE]
        if method not in (BIOPIXIE, MEFIT, SPELL):
            raise InputError(f"there is no method {method!r}; choose from {BIOPIXIE}, {MEFIT}, {SPELL}, {ENSEMBLE}")
        if known.sum() < 2:
            raise InputError(TOO_FEW)
        # The blocks are spread over the cores already. With BLAS's own threads on top, all takes three times as long.
        with threadpool_limits(1, "blas"):
            return self._rank(method, known, negative)

    def _rank(self, method: str, known: Bools, negative: Bools) -> Floats:
        if method == BIOPIXIE:
            return hypergeometric_scores(relations.connectivity(self._all_evidence, known, negative), known)
        if not self.expression:
            raise InputError(f"{method} needs expression data, and the release has no matrix", self.release.path)
        if method == SPELL:
            return spell_scores(self._balanced, known)
        matrices = [self._matrices[name] for name in self.expression]
        links = relations.connectivity(list(map(relations.correlation_evidence, matrices)), known, negative)
        ratio = (links.to_known / (known.sum() - known)) / (links.to_all / (len(known) - 1))
        measured = np.hstack(list(map(unit_profiles, matrices))).any(axis=1)
        return np.where(measured, ratio, np.nan)

    def rank_with_all(self, known: Bools, negative: Bools) -> dict[str, Floats]:
        """Every method that the release has data for, and then their ensemble."""
        names = (BIOPIXIE, MEFIT, SPELL) if self.expression else (BIOPIXIE,)
        scores = {name: self.rank(name, known, negative) for name in names}
        return scores | {ENSEMBLE: ensemble(scores.values(), known, negative)}

    @cached_property
    def _matrices(self) -> dict[str, Floats]:
        return {name: read_matrix(self.release, name) for name in names_of_kind(self.release, "matrix")}

    @cached_property
    def _balanced(self) -> list[BalancedExpression]:
        return [BalancedExpression(self._matrices[name]) for name in self.expression]

    @cached_property
    def _all_evidence(self) -> list[relations.Evidence]:
        networks = (read_network(self.release, name) for name in names_of_kind(self.release, "network"))
        properties = (read_properties(self.release, name) for name in names_of_kind(self.release, "properties"))
        return [
            *map(relations.correlation_evidence, self._matrices.values()),
            *map(relations.network_evidence, networks),
            *map(relations.property_evidence, properties),
        ]


def by_gene(scores: Floats, genes: list[str]) -> dict[str, float]:
    """Without the genes that have no score."""
    return {genes[at]: float(scores[at]) for at in np.flatnonzero(~np.isnan(scores))}


def hypergeometric_scores(links: relations.Connectivity, known: Bools) -> Floats:
    """−log P(X ≥ k): how surprising it is that so much of a gene's connectivity goes to the known genes."""
    population, successes = round(links.to_all.sum()), round(links.to_all[known].sum())
    cases, case_of = np.unique(np.rint(np.column_stack(links)).astype(np.int64), axis=0, return_inverse=True)
    hits, draws = cases.T
    tails = hypergeom.logsf(np.minimum(hits, successes) - 1, max(population, 1), successes, draws)
    scores: Floats = np.abs(tails)[case_of]
    return scores


def ensemble(rankings: Iterable[Floats], positive: Bools, negative: Bools) -> Floats:
    """The mean, over the methods that scored a gene, of the best precision at its rank or further down.

    >>> ensemble([np.array([4.0, 3, 2, 1])], np.array([False, True, False, False]), np.array([True, False, True, True]))
    array([0.5       , 0.5       , 0.33333333, 0.25      ])
    """
    total, methods = np.zeros((2, len(positive)))
    for scores in rankings:
        scored = ~np.isnan(scores)
        level = np.unique(-scores[scored], return_inverse=True)[1]
        found, wrong = (np.bincount(level, side[scored]).cumsum() for side in (positive, negative))
        total[scored] += np.maximum.accumulate((found / np.maximum(found + wrong, 1))[::-1])[::-1][level]
        methods += scored
    return np.where(methods > 0, total / np.maximum(methods, 1), np.nan)
