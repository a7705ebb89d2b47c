"""The job that measures how firm each leaderboard's order is."""

import time
from contextlib import suppress
from datetime import timedelta
from functools import cache, partial
from typing import Any

from django.db.models import Exists, OuterRef, Q, QuerySet
from django.db.models.signals import post_delete
from django.dispatch import receiver
from django.utils import timezone

from challenge.challenges.archives import open_built
from challenge.challenges.models import Challenge, TruthSet
from challenge.jobs.models import Job, Lane
from challenge.jobs.tasks import carrying_on, task
from challenge.results.entries import open_entry
from challenge.results.models import Board, Placing
from challenge.results.signals import boards_refreshed
from challenge.robustness.models import Robustness
from challenge.storage.discarding import discard
from challenge.storage.tables import remembered, store_arrays, store_tables
from challenge.submissions.models import Submission
from scoring.built.release import Release
from scoring.leaderboard.rescoring import HiddenPositiveTrials, PlacedEntry
from scoring.measures.names import ALL_TERMS
from scoring.robustness.experiment import RobustnessExperiment

# Measuring costs about 0.3 s of CPU for each entry, and the next upload discards it. So a live board with more
# entries than this waits until uploads pause.
FEW_ENTRIES = 12
QUIET_MINUTES = 10
# After this long, the job steps behind any others in its lane.
TURN_SECONDS = 20
RETRY_FAILED_AFTER = timedelta(hours=1)


class TurnOverError(Exception):
    pass


class Turn:
    """A job's time at the head of its lane. Its first step is always taken, so that every turn gets further."""

    def __init__(self) -> None:
        self.ends_at, self.begun = time.monotonic() + TURN_SECONDS, False

    def step(self) -> None:
        waiting = Job.objects.filter(lane=Lane.ANALYSES, state=Job.State.QUEUED, due_at__lte=timezone.now())
        if self.begun and time.monotonic() >= self.ends_at and waiting.exists():
            raise TurnOverError
        self.begun = True


@receiver(boards_refreshed)
def request_robustness(challenge: Challenge, **signal: Any) -> None:
    """A challenge has one such job at a time, so that they cannot fill the lane's slots."""
    active = measure_robustness.jobs().filter(scope=challenge.job_scope, state__in=Job.ACTIVE)
    if not active.exists() and not failed_lately(challenge) and _unmeasured(challenge):
        _enqueue(challenge)


def measure_quiet_boards() -> None:
    """For the sweep: nothing else notices that a board has stood unchanged for long enough."""
    unmeasured = _due().filter(robustness=None).values("round__challenge")
    for challenge in Challenge.objects.filter(pk__in=unmeasured):
        with carrying_on(f"Asking for the robustness of {challenge.slug}"):
            request_robustness(challenge)


def is_due(board: Board) -> bool:
    return _due().filter(pk=board.pk).exists()


def failed_lately(challenge: Challenge) -> bool:
    failed = measure_robustness.jobs().filter(scope=challenge.job_scope, state=Job.State.FAILED)
    return failed.filter(finished_at__gt=timezone.now() - RETRY_FAILED_AFTER).exists()


def _enqueue(challenge: Challenge) -> None:
    measure_robustness.enqueue(challenge.pk, "Measure the leaderboards' robustness", challenge.job_scope)


def _prospective(challenge: Challenge) -> list[str]:
    return list(challenge.sets.filter(kind=TruthSet.Kind.PROSPECTIVE).values_list("name", flat=True))


def _due() -> QuerySet[Board]:
    """While a round is open, its hidden boards change with every upload and are shown to no team. They wait."""
    live = Q(round__live_board=True, truth__kind=TruthSet.Kind.LIVE)
    quiet = Q(computed_at__lte=timezone.now() - timedelta(minutes=QUIET_MINUTES))
    large = Exists(Placing.objects.filter(board=OuterRef("pk"), position=FEW_ENTRIES))
    return Board.objects.filter(Q(round__results_shown_at__isnull=False) | (live & (quiet | ~large)))


def _unmeasured(challenge: Challenge) -> list[Board]:
    boards = _due().filter(round__challenge=challenge).select_related("truth")
    current = Robustness.objects.filter(board__in=boards).values_list("board_id", "later_sets")
    names = _prospective(challenge)
    return list(boards.exclude(pk__in=[board_id for board_id, sets in current if sets == names]))


@task("measure-robustness")
def measure_robustness(challenge_id: int) -> None:
    challenge = Challenge.objects.get(pk=challenge_id)
    with suppress(TurnOverError):
        _measure(challenge, Turn())
    # What the turn left, and boards that came while it ran.
    if _unmeasured(challenge):
        _enqueue(challenge)


def _measure(challenge: Challenge, turn: Turn) -> None:
    # The sets are read before the build, so that the build has every one of them.
    names, boards = _prospective(challenge), _unmeasured(challenge)
    challenge.refresh_from_db()
    built, build_id = open_built(challenge), challenge.build_id
    experiments = {
        name: RobustnessExperiment(built, built.sets[name]) for name in {board.truth.name for board in boards}
    }
    place = cache(partial(_place, built.release, [one for own in experiments.values() for one in own.hidings], turn))
    for board in boards:
        placings = board.placings.select_related("submission__upload").defer("standings", "submission__receipt")
        entries = {str(one.submission_id): place(one.submission) for one in placings if one.ranks.get(ALL_TERMS)}
        unchanged = Board.objects.filter(pk=board.pk, fingerprint=board.fingerprint, round__challenge__build=build_id)
        if not unchanged.exists():
            continue
        turn.step()
        outcome = experiments[board.truth.name].run(entries)
        summary = outcome.summary.records()
        stored = store_tables({"later": outcome.later}) | {
            "pairs": store_arrays({"entries": outcome.pairs.entries, "kept": outcome.pairs.kept})
        }
        with challenge.locked():
            if unchanged.exists():
                Robustness.objects.filter(board=board).delete()
                Robustness.objects.create(board=board, later_sets=names, summary=summary, tables=stored)
            else:
                discard(stored.values())


def _place(
    release: Release, hidings: list[HiddenPositiveTrials], turn: Turn, submission: Submission
) -> dict[str, PlacedEntry]:
    """Reads the submission's file at most once, and only if something is not stored yet."""

    @cache
    def scores() -> Any:
        turn.step()
        return open_entry(submission, release).scores

    def placed(hiding: HiddenPositiveTrials) -> PlacedEntry:
        return remembered(f"entries/{submission.upload_id}/{hiding.key}", lambda: hiding.place(scores()))

    return {hiding.key: placed(hiding) for hiding in hidings}


@receiver(post_delete, sender=TruthSet)
def _forget_the_set(instance: TruthSet, **signal: Any) -> None:
    """Another snapshot may come under the same name."""
    Robustness.objects.filter(board__round__challenge=instance.challenge_id).delete()
