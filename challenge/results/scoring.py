"""The job that scores a submission on every evaluation set that it has no result for."""

from concurrent.futures import ThreadPoolExecutor
from typing import Any

from django.db.models import QuerySet
from django.dispatch import receiver

from challenge.accounts.mail import notify
from challenge.challenges.archives import open_built
from challenge.challenges.models import Challenge, TruthSet
from challenge.challenges.signals import entries_changed
from challenge.jobs.models import Lane
from challenge.jobs.tasks import task
from challenge.results.entries import keep_entry, open_entry
from challenge.results.models import Result
from challenge.results.store import store_result
from challenge.submissions.models import Submission
from challenge.submissions.signals import submission_accepted
from challenge.teams.services import team_addresses
from challenge.uploads.services import local_file
from scoring.built.entries import read_entry
from scoring.built.private import BuiltChallenge
from scoring.core.predictions import Predictions
from scoring.core.sets import EvaluationSet
from scoring.errors import InputError
from scoring.files import sha256_of
from scoring.leaderboard.score_files import score_predictions
from scoring.measures.per_term.results import SCORER_VERSION

State = Submission.State


@receiver(submission_accepted)
def queue_scoring(submission: Submission, **signal: Any) -> None:
    score.enqueue(submission.pk, f"Score {submission}", submission.challenge.job_scope)


def score_again(challenge: Challenge) -> None:
    """Give every scored submission the results that it lacks. Call it under the challenge's lock."""
    for submission in challenge.submissions.filter(state=State.SCORED).select_related("team"):
        if _missing_sets(submission).exists():
            queue_scoring(submission)
    entries_changed.send(Submission, challenge=challenge)


def rescore_outdated() -> None:
    outdated = Submission.objects.filter(state=State.SCORED).exclude(results__scorer_version=SCORER_VERSION)
    for challenge in Challenge.objects.filter(pk__in=outdated.values("challenge")):
        with challenge.locked():
            score_again(challenge)


def _fail(submission_id: int, cause: str) -> None:
    submission = Submission.objects.get(pk=submission_id)
    with submission.challenge.locked():
        problem = f"The site could not score this file: {cause}. It cost no quota, and an organizer can rescore it."
        _conclude(submission, State.FAILED, problem=problem)


@task("score", lane=Lane.SCORING, on_failure=_fail)
def score(submission_id: int) -> None:
    submission = Submission.objects.get(pk=submission_id)
    submission.move(State.SCORING)
    missing = [truth.name for truth in _missing_sets(submission)]
    if submission.state not in (State.SCORING, State.SCORED) or not missing:
        return
    # Read after the names, so that this build has every one of them.
    challenge = Challenge.objects.select_related("build").get(pk=submission.challenge_id)
    built = open_built(challenge)
    truths = [built.sets[name] for name in missing]
    if submission.state == State.SCORED:
        _add_results(submission, built, truths, open_entry(submission, built.release))
        return
    with local_file(submission.upload) as path, ThreadPoolExecutor(1) as pool:
        hashing = pool.submit(sha256_of, path)
        try:
            predictions = read_entry(path, built.release)
        except InputError as error:
            cause = error.cause.replace(str(path), submission.upload.file_name).replace("\0", "")
            refusal = {"problem": cause, "problem_line": error.line, "sha256": hashing.result()}
            with challenge.locked():
                _conclude(submission, State.REFUSED, **refusal)
            return
        _add_results(submission, built, truths, predictions, sha256=hashing.result())
    # Last, so that no receipt waits for it.
    keep_entry(submission, predictions)


def _add_results(
    submission: Submission, built: BuiltChallenge, truths: list[EvaluationSet], predictions: Predictions, **changes: str
) -> None:
    receipt, results = score_predictions(predictions, built.release, truths)
    rows = [store_result(submission, built.release, truth, results[truth.name]) for truth in truths]
    with submission.challenge.locked():
        Result.objects.bulk_create(rows, ignore_conflicts=True)
        _conclude(submission, State.SCORED, receipt=receipt, **changes)
        # A snapshot may have been added while this ran.
        if _missing_sets(submission).exists():
            queue_scoring(submission)


def _conclude(submission: Submission, state: str, **changes: Any) -> None:
    challenge = submission.challenge
    if submission.move(state, **changes) and submission.team:
        outcome = "could not be scored" if state == State.FAILED else f"was {state}"
        line = f"Line {submission.problem_line}: " if submission.problem_line else ""
        text = f"{line}{submission.problem}" or "Your receipt:"
        subject = f"{challenge}: {submission.upload.file_name} {outcome}"
        notify(team_addresses(challenge, submission.team), subject, text, "submission", challenge.slug, submission.pk)
    entries_changed.send(Submission, challenge=challenge)


def _missing_sets(submission: Submission) -> QuerySet[TruthSet]:
    done = submission.results.filter(scorer_version=SCORER_VERSION).values("set_digest")
    return TruthSet.objects.filter(challenge=submission.challenge_id).exclude(digest__in=done)
