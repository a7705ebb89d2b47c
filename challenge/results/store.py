"""Per-term tables in storage."""

import secrets
from collections.abc import Iterable, Iterator
from io import BytesIO

from django.core.files import File
from django.core.files.storage import default_storage

from challenge.results.models import Result
from challenge.submissions.models import Submission
from scoring.built.release import Release
from scoring.core.sets import EvaluationSet
from scoring.leaderboard.standings import summarize
from scoring.measures.per_term.results import SCORER_VERSION, TermResults
from scoring.threads import threaded_map


def store_result(submission: Submission, release: Release, truth: EvaluationSet, results: TermResults) -> Result:
    """Stores the table, and returns its row for the caller to save."""
    content = BytesIO()
    results.save(content)
    return Result(
        submission=submission,
        set_digest=truth.digest(),
        scorer_version=SCORER_VERSION,
        stored_name=default_storage.save(f"results/{submission.pk}/{secrets.token_hex(8)}.npz", File(content)),
        standings=[vars(standing) for standing in summarize(release, truth, {"": results})],
    )


def load_result(stored_name: str) -> TermResults:
    with default_storage.open(stored_name) as file:
        return TermResults.load(BytesIO(file.read()))


def load_results(stored_names: Iterable[str]) -> Iterator[TermResults]:
    """Several at a time, since each may be a request to S3."""
    return threaded_map(load_result, stored_names)
