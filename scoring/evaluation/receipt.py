"""What a team is told about its file. All of it follows from the release alone."""

from typing import TypedDict

from scoring.evaluation.leaderboard import coverage
from scoring.folder.release import Release
from scoring.formats.predictions.matrix import Predictions


class Receipt(TypedDict):
    form: str
    scores: int
    blank_cells: int
    ignored_scores: int
    ignored_terms: list[str]
    coverage: list[tuple[str, float]]
    """A list, because PostgreSQL does not keep the order of a JSON object."""


def make_receipt(release: Release, predictions: Predictions) -> Receipt:
    return Receipt(
        form=predictions.form,
        scores=predictions.listed,
        blank_cells=predictions.blank_cells,
        ignored_scores=predictions.ignored_scores,
        ignored_terms=predictions.ignored_terms,
        coverage=list(coverage(release, predictions.attempted).items()),
    )
