"""A leaderboard that is out keeps its numbers under a newer scorer, until an organizer issues a marked correction."""

from datetime import datetime

from django.db.models import Max, Min, QuerySet

from challenge.accounts.models import User
from challenge.audit.log import record
from challenge.challenges.models import Challenge, Round, TruthSet
from challenge.challenges.signals import entries_changed
from challenge.refusal import refuse_if
from challenge.results.models import Board, Correction, Placing, Result
from challenge.teams.services import tell_teams
from scoring.measures.per_term.results import SCORER_VERSION


def scorer_for(round_: Round, truth: TruthSet) -> int:
    """The version whose results the board of this round and set is to show."""
    if not _out_since(round_, truth):
        return SCORER_VERSION
    shown = Placing.objects.filter(board__round=round_, board__truth=truth).aggregate(
        version=Min("result__scorer_version", default=SCORER_VERSION)
    )
    allowed = round_.challenge.corrections.aggregate(version=Max("scorer_version", default=0))
    return int(max(shown["version"], allowed["version"]))


def corrections_of(board: Board) -> QuerySet[Correction]:
    since = _out_since(board.round, board.truth)
    corrections = Correction.objects.filter(challenge=board.round.challenge_id)
    return corrections.filter(created_at__gt=since) if since else corrections.none()


def why_no_correction(challenge: Challenge) -> str:
    older = Placing.objects.filter(board__round__challenge=challenge, result__scorer_version__lt=SCORER_VERSION)
    boards = Board.objects.filter(pk__in=older.values("board")).select_related("round__challenge", "truth")
    if not (outdated := [board for board in boards if scorer_for(board.round, board.truth) < SCORER_VERSION]):
        return "No leaderboard that is out has the numbers of an older scorer."
    for board in outdated:
        current = Result.objects.filter(set_digest=board.truth.digest, scorer_version=SCORER_VERSION)
        if older.filter(board=board).exclude(submission__in=current.values("submission")).exists():
            return "Not every entry has been scored again yet. Wait, or choose Rescore."
    return ""


def issue_correction(challenge: Challenge, actor: User, reason: str) -> None:
    with challenge.locked():
        refuse_if(why_no_correction(challenge))
        challenge.corrections.create(scorer_version=SCORER_VERSION, reason=reason)
        record(challenge, actor, "issued a correction", reason)
        tell_teams(challenge, f"{challenge}: the leaderboards are being corrected", reason, "leaderboard")
        entries_changed.send(Correction, challenge=challenge)


def _out_since(round_: Round, truth: TruthSet) -> datetime | None:
    if round_.results_shown_at and truth.kind == TruthSet.Kind.PROSPECTIVE:
        return truth.revealed_at and max(truth.revealed_at, round_.results_shown_at)
    return round_.results_shown_at
