"""Score files and write the result tables. The command line and the site both come through here."""

from collections.abc import Collection, Iterable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

from scoring.built.hierarchy import terms_by_branch
from scoring.built.release import Release
from scoring.core.arrays import Bools
from scoring.core.predictions import Predictions
from scoring.core.scores import Matrix, Scores
from scoring.core.sets import EvaluationSet, SetKind
from scoring.errors import InputError
from scoring.leaderboard.receipt import Receipt, make_receipt
from scoring.measures.per_gene.hosted import branch_measures
from scoring.measures.per_term.results import TermResults, measure
from scoring.threads import threaded_map


class ScoredFile(NamedTuple):
    receipt: Receipt
    results: dict[str, TermResults]
    """By the name of the evaluation set."""


def score_predictions(predictions: Predictions, release: Release, truths: Collection[EvaluationSet]) -> ScoredFile:
    # Side by side, so that one set's sorting fills the cores while another's last steps use only one.
    results = threaded_map(partial(measure_all, predictions.scores, predictions.attempted, release), truths)
    by_name = {truth.name: own for truth, own in zip(truths, results, strict=True)}
    return ScoredFile(make_receipt(release, predictions), by_name)


def measure_all(scores: Scores | Matrix, attempted: Bools, release: Release, truth: EvaluationSet) -> TermResults:
    """The measures of each term, and CAFA's of each branch."""
    results = measure(scores, attempted, truth)
    # CAFA's would take longest on the training set, whose labels are public anyway.
    if truth.kind == SetKind.TRAINING:
        return results
    return replace(results, branches=branch_measures(Scores.of(scores), terms_by_branch(release), truth))


def entry_names(files: Iterable[Path]) -> dict[str, Path]:
    """An entry is named by its file's name up to the first dot."""
    named: dict[str, Path] = {}
    for file in files:
        name = file.name.partition(".")[0] or file.name
        if name in named:
            raise InputError(f"{named[name]} and {file} would both be the entry {name!r}; rename one")
        named[name] = file
    return named
