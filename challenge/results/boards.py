"""Keep each round's leaderboards in step with its counted entries, and publish them when it has ended."""

import hashlib
from datetime import timedelta
from typing import Any, NamedTuple

from django.db.models import BooleanField, ExpressionWrapper, Q
from django.dispatch import receiver
from django.utils import timezone

from challenge.audit.log import record
from challenge.challenges.archives import open_built
from challenge.challenges.models import Challenge, Round, TruthSet
from challenge.challenges.signals import entries_changed
from challenge.jobs.models import Job, Lane
from challenge.jobs.tasks import carrying_on, task
from challenge.results.controls import enter_controls
from challenge.results.corrections import scorer_for
from challenge.results.models import Board, Placing, Result
from challenge.results.scoring import score
from challenge.results.signals import boards_refreshed
from challenge.results.store import load_results
from challenge.submissions.counting import counted
from challenge.submissions.models import Submission
from challenge.teams.services import tell_teams
from scoring.leaderboard.standings import leaderboard
from scoring.measures.per_term.results import SCORER_VERSION

# Time for a file whose last byte came just before the deadline to get its row in the database.
SETTLING_TIME = timedelta(seconds=2)
RETRY_FAILED_AFTER = timedelta(minutes=10)
# The rest of a standing is the result's own. Storing that again would hold the challenge's lock for seconds.
COMPARED = ("category", "coverage", "rank", "wins", "losses", "auc_range", "rank_range")


class Entry(NamedTuple):
    submission_id: int
    status: str
    result_id: int | None = None
    stored_name: str = ""


@receiver(entries_changed)
def request_refresh(challenge: Challenge, **signal: Any) -> None:
    if challenge.published:
        refresh_boards.enqueue(challenge.pk, "Update the leaderboards", challenge.job_scope)


def settle_closed_rounds() -> None:
    """The clock closes a round, so nothing else would prompt its last refresh."""
    waiting = Round.objects.filter(results_shown_at=None, deadline__lt=timezone.now() - SETTLING_TIME)
    busy = Q(state__in=Job.ACTIVE) | Q(state=Job.State.FAILED, finished_at__gt=timezone.now() - RETRY_FAILED_AFTER)
    for round_ in waiting.select_related("challenge"):
        with carrying_on(f"Settling {round_} of {round_.challenge.slug}"):
            if (
                _is_settled(round_)
                and not refresh_boards.jobs().filter(busy, scope=round_.challenge.job_scope).exists()
            ):
                request_refresh(round_.challenge)


@task("refresh-boards", lane=Lane.RESULTS)
def refresh_boards(challenge_id: int) -> None:
    challenge = Challenge.objects.select_related("build").get(pk=challenge_id)
    for round_ in challenge.rounds.all():
        for truth in _compared_sets(challenge):
            _refresh(round_, truth)
        with challenge.locked():
            # The deadline may have moved, and the entries with it.
            if fresh := challenge.rounds.filter(pk=round_.pk, results_shown_at=None).first():
                _show_if_final(fresh)
    _announce_revealed_sets(challenge)
    boards_refreshed.send(Board, challenge=challenge)


def _compared_sets(challenge: Challenge) -> list[TruthSet]:
    return list(challenge.sets.exclude(kind=TruthSet.Kind.TRAINING))


def _entries(round_: Round, truth: TruthSet) -> list[Entry]:
    controls = round_.challenge.submissions.filter(round=None, state=Submission.State.SCORED)
    results = Result.objects.filter(submission__challenge=round_.challenge, set_digest=truth.digest)
    # The board's own scorer comes last, and so wins. An entry that it never scored has the newest other result.
    wanted = ExpressionWrapper(Q(scorer_version=scorer_for(round_, truth)), BooleanField())
    rows = results.order_by(wanted.asc(), "scorer_version").values_list("submission_id", "pk", "stored_name")
    newest = {submission_id: result for submission_id, *result in rows}
    entries = []
    for submission in (*counted(round_), *controls):
        if submission.team and submission.team.disqualified_for:
            entries.append(Entry(submission.pk, Placing.Status.DISQUALIFIED))
        elif submission.withdrawn_at:
            entries.append(Entry(submission.pk, Placing.Status.WITHDRAWN))
        elif submission.pk in newest:
            entries.append(Entry(submission.pk, Placing.Status.COMPARED, *newest[submission.pk]))  # type: ignore[arg-type]
        else:
            entries.append(Entry(submission.pk, Placing.Status.UNSCORED))
    return sorted(entries)


def _fingerprint(entries: list[Entry]) -> str:
    return hashlib.sha256(
        repr([(entry.submission_id, str(entry.status), entry.result_id) for entry in entries]).encode()
    ).hexdigest()


def _is_current(round_: Round, truth: TruthSet, entries: list[Entry]) -> bool:
    return round_.boards.filter(truth=truth, fingerprint=_fingerprint(entries)).exists()


def _refresh(round_: Round, truth: TruthSet) -> None:
    replaced = round_.boards.filter(truth=truth).first()
    entries = _entries(round_, truth)
    if replaced and replaced.fingerprint == _fingerprint(entries):
        return
    built = open_built(round_.challenge)
    stored = {str(entry.submission_id): entry.stored_name for entry in entries if entry.result_id}
    results = dict(zip(stored, load_results(stored.values()), strict=True))
    standings: dict[int, list[dict[str, Any]]] = {entry.submission_id: [] for entry in entries}
    for standing in leaderboard(built.release, built.sets[truth.name], results):
        standings[int(standing.entry)].append({name: getattr(standing, name) for name in COMPARED})

    def order(entry: Entry) -> tuple[bool, bool, int]:
        own = standings[entry.submission_id]
        rank = own[-1]["rank"] if own else None
        return not own, rank is None, rank or 0

    with round_.challenge.locked():
        fresh = round_.challenge.rounds.filter(pk=round_.pk).first()
        if not fresh or not round_.challenge.sets.filter(pk=truth.pk).exists():
            return
        if _entries(fresh, truth) != entries:
            request_refresh(round_.challenge)
            # Uploads can come faster than boards are computed, and the live board must move all the same.
            if fresh.stage != Round.Stage.OPEN or fresh.boards.filter(truth=truth).first() != replaced:
                return
        round_.boards.filter(truth=truth).delete()
        board = Board.objects.create(round=round_, truth=truth, fingerprint=_fingerprint(entries))
        Placing.objects.bulk_create(
            Placing(
                board=board,
                submission_id=entry.submission_id,
                result_id=entry.result_id,
                status=entry.status,
                position=position,
                standings=standings[entry.submission_id],
                ranks={one["category"]: one["rank"] for one in standings[entry.submission_id]},
            )
            for position, entry in enumerate(sorted(entries, key=order))
        )


def _is_settled(round_: Round) -> bool:
    """Whether the round has closed and its last job has ended."""
    challenge = round_.challenge
    entered = challenge.submissions.filter(Q(round=round_) | Q(round=None))
    being_scored = (
        score.jobs().filter(scope=challenge.job_scope, state__in=Job.ACTIVE).values_list("argument", flat=True)
    )
    return (
        challenge.published
        and round_.deadline < timezone.now() - SETTLING_TIME
        and not enter_controls.jobs().filter(scope=challenge.job_scope, state__in=Job.ACTIVE).exists()
        and not entered.filter(state__in=Submission.PENDING).exists()
        # Or the board would come out with the numbers of two scorers.
        and not entered.filter(pk__in=list(being_scored)).exclude(results__scorer_version=SCORER_VERSION).exists()
    )


def _show_if_final(round_: Round) -> None:
    challenge = round_.challenge
    if _is_settled(round_) and all(
        _is_current(round_, one, _entries(round_, one)) for one in _compared_sets(challenge)
    ):
        round_.results_shown_at = timezone.now()
        round_.save(update_fields=["results_shown_at"])
        record(challenge, None, "showed the results", round_)
        subject = f"{challenge}: the results of {str(round_).lower()} are out"
        tell_teams(challenge, subject, "See the leaderboard:", "leaderboard")


def _announce_revealed_sets(challenge: Challenge) -> None:
    """A set may be revealed while entries are still being scored on it."""
    for truth in challenge.sets.filter(announced=False).exclude(revealed_at=None):
        with challenge.locked():
            rounds = list(challenge.rounds.all())
            out = all(one.results_shown_at and _is_complete(one, truth) for one in rounds)
            if out and challenge.sets.filter(pk=truth.pk, announced=False).update(announced=True):
                subject = f"{challenge}: results on the prospective set {truth} are out"
                tell_teams(challenge, subject, "See the leaderboard:", "board", rounds[-1].number, truth.name)


def _is_complete(round_: Round, truth: TruthSet) -> bool:
    entries = _entries(round_, truth)
    return _is_current(round_, truth, entries) and all(entry.status != Placing.Status.UNSCORED for entry in entries)
