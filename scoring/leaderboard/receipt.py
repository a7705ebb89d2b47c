"""What a team is told about its file. All of it follows from the release alone."""

from typing import NotRequired, TypedDict

import numpy as np

from scoring.built.release import Release
from scoring.core.arrays import Bools
from scoring.core.predictions import Predictions
from scoring.leaderboard.scored_genes import scored_genes
from scoring.leaderboard.standings import coverage


class GeneCoverage(TypedDict):
    scored: int
    total: int
    share: float


class Receipt(TypedDict):
    form: str
    scores: int
    blank_cells: int
    ignored_scores: int
    ignored_terms: list[str]
    coverage: list[tuple[str, float]]
    """A list, because PostgreSQL does not keep the order of a JSON object."""
    held_out_genes: NotRequired[GeneCoverage]
    """With the live slice, as in the release. Receipts stored by 0.2.0 lack this key and the next."""
    training_genes: NotRequired[GeneCoverage]


def make_receipt(release: Release, predictions: Predictions) -> Receipt:
    held_out = np.delete(np.arange(len(release.genes)), release.training_genes)
    scored = scored_genes(predictions.scores, held_out)
    return Receipt(
        form=predictions.form,
        scores=predictions.listed,
        blank_cells=predictions.blank_cells,
        ignored_scores=predictions.ignored_scores,
        ignored_terms=predictions.ignored_terms,
        coverage=list(coverage(release, predictions.attempted).items()),
        held_out_genes=_gene_coverage(scored[held_out]),
        training_genes=_gene_coverage(scored[release.training_genes]),
    )


def _gene_coverage(scored: Bools) -> GeneCoverage:
    count = int(scored.sum())
    return GeneCoverage(scored=count, total=len(scored), share=count / max(len(scored), 1))
