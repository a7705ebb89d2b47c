"""Who sees what, and when. Pages, API routes and downloads all ask here; e-mail carries only links.

Feedback leaks labels: from the per-term AUCs of a few random uploads, a team can work out which
held-out genes have a term. docs/disclosure.md has the table that this module enforces.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property
from typing import Any

from django.contrib.auth.models import AnonymousUser
from django.core.exceptions import PermissionDenied
from django.db.models import Q, QuerySet
from django.http import Http404

from challenge.accounts.models import User
from challenge.audit.log import record
from challenge.challenges.models import Challenge, Round, TruthSet
from challenge.results.models import Board
from challenge.submissions.models import Submission
from challenge.teams.models import Role, Seat, Team

# With more, a team that ties all terms but one could read that term's AUC from a category's mean.
DECIMALS = 3
AGGREGATES = ("mean_", "fmax", "weighted_fmax", "smin")


class Need(Enum):
    VIEW = auto()
    TEAM = auto()
    CAPTAIN = auto()
    CURATE = auto()
    """An organizer, or an invited curator."""
    ORGANIZE = auto()


class Detail(Enum):
    MEANS = auto()
    """Wins, losses, ranks, and category means to three decimals."""
    FULL = auto()


def visible_challenges(user: User | AnonymousUser) -> QuerySet[Challenge]:
    visible = Q(visibility=Challenge.Visibility.PUBLIC)
    if user.is_authenticated:
        seats = Seat.objects.filter(user=user)
        visible |= Q(pk__in=seats.filter(role=Role.ORGANIZER).values("challenge"))
        visible |= Q(pk__in=seats.values("challenge"), visibility=Challenge.Visibility.INVITATION)
    return Challenge.objects.filter(visible).select_related("build").defer("build__review", "build__sources")


def look_up(user: User | AnonymousUser, slug: str, need: Need = Need.VIEW) -> Viewer:
    """Fetch and authorize in one step. A challenge that someone may not see does not exist for them."""
    if not (challenge := visible_challenges(user).filter(slug=slug).first()):
        raise Http404(f"There is no challenge with the short name {slug}, or you cannot see it.")
    seat = challenge.seats.select_related("team").filter(user=user).first() if user.is_authenticated else None
    viewer = Viewer(challenge, user if user.is_authenticated else None, seat)
    if need == Need.ORGANIZE and not viewer.organizes:
        raise PermissionDenied("Only this challenge's organizers can do that.")
    if need == Need.CURATE and not viewer.curates:
        raise PermissionDenied("Only this challenge's organizers and invited curators can do that.")
    if need in (Need.TEAM, Need.CAPTAIN):
        viewer.own_team()
    if need == Need.CAPTAIN and not viewer.is_captain:
        raise PermissionDenied("Only the team's captain can do that.")
    return viewer


@dataclass
class Viewer:
    challenge: Challenge
    user: User | None
    seat: Seat | None

    @property
    def organizes(self) -> bool:
        return self.seat is not None and self.seat.role == Role.ORGANIZER

    @property
    def curates(self) -> bool:
        return self.seat is not None and self.seat.role in (Role.ORGANIZER, Role.CURATOR)

    @property
    def is_captain(self) -> bool:
        return self.seat is not None and self.seat.role == Role.CAPTAIN

    @property
    def team(self) -> Team | None:
        return self.seat.team if self.seat else None

    def own_team(self) -> Team:
        if not self.team:
            raise PermissionDenied("Create or join a team first.")
        return self.team

    @cached_property
    def rules_version(self) -> int:
        return self.challenge.rules.latest().version

    @property
    def may_download_release(self) -> bool:
        if self.organizes or self.challenge.revealed_at:
            return self.challenge.build is not None
        return self.team is not None and self.team.accepted_rules == self.rules_version

    @property
    def salt(self) -> str | None:
        return self.challenge.salt if self.challenge.revealed_at else None

    def submissions(self) -> QuerySet[Submission]:
        """Those whose files and receipts the viewer may see."""
        submissions = self.challenge.submissions.select_related("team", "round", "upload")
        if self.organizes:
            return submissions
        return submissions.filter(team=self.team) if self.team else submissions.none()

    @cached_property
    def boards(self) -> list[Board]:
        boards = Board.objects.filter(round__challenge=self.challenge).select_related("round", "truth")
        return [board for board in boards if self.organizes or self.everyone_sees(board)]

    def board(self, round_number: int, set_name: str) -> Board:
        for board in self.boards:
            if (board.round.number, board.truth.name) == (round_number, set_name):
                return board
        raise Http404("There is no such leaderboard, or it is not out yet.")

    def everyone_sees(self, board: Board) -> Detail | None:
        if board.truth.kind == TruthSet.Kind.LIVE:
            shown = board.round.live_board and board.round.stage != Round.Stage.UPCOMING
        else:
            shown = board.round.stage == Round.Stage.FINISHED and not _withheld(board.truth)
        return (Detail.FULL if self.challenge.revealed_at else Detail.MEANS) if shown else None

    def board_detail(self, board: Board) -> Detail:
        """For one of `boards`. Organizers see in full, and each such look is recorded."""
        public = self.everyone_sees(board)
        if self.organizes:
            self._record_unless_public(public, "viewed hidden results", board)
            return Detail.FULL
        if public is None:
            raise Http404
        return public

    def per_term_boards(self) -> list[Board]:
        """Those of `boards` whose per-term results the viewer may open."""
        return [board for board in self.boards if self.organizes or self.everyone_sees(board) == Detail.FULL]

    def open_per_term_results(self, board: Board) -> None:
        """For one of `boards`. With them go the real ids of its set's positives."""
        if self.board_detail(board) != Detail.FULL:
            raise PermissionDenied("Per-term results come out when the challenge is revealed.")

    def public_later_sets(self) -> set[str]:
        """For a page that shows everyone the same. Not even organizers get a hidden set there."""
        return {
            truth.name for truth in self.challenge.sets.filter(kind=TruthSet.Kind.PROSPECTIVE) if not _withheld(truth)
        }

    def submission_detail(self, submission: Submission, truth: TruthSet) -> Detail | None:
        """For one of `submissions()`, counted or not. What a counted one adds is on the boards."""
        own = None
        if truth.kind == TruthSet.Kind.TRAINING or self._truth_is_out(truth):
            own = Detail.FULL
        elif truth.kind == TruthSet.Kind.LIVE and submission.round and submission.round.live_board:
            own = Detail.MEANS
        if self.organizes:
            self._record_unless_public(own, "viewed hidden results", f"{submission}, {truth}")
            return Detail.FULL
        return own

    def downloadable_truth(self) -> list[TruthSet]:
        """The sets whose truth, with the real gene ids, the viewer may have."""
        sets = list(self.challenge.sets.exclude(kind=TruthSet.Kind.TRAINING))
        public = [truth for truth in sets if self._truth_is_out(truth)]
        if self.organizes and sets != public:
            self.record_access("downloaded the truth")
            return sets
        if not public:
            raise Http404("The truth comes out when the challenge is revealed.")
        return public

    def open_analysis(self, what: object, set_names: Iterable[str] = ()) -> None:
        """Admit the viewer to something that shows real names or per-term results on the named sets.

        Everyone may see it once the challenge and those sets are revealed. Until then, only
        organizers and curators may, and each look is recorded.
        """
        if self.challenge.revealed_at and not any(map(_withheld, self.challenge.sets.filter(name__in=set_names))):
            return
        if not self.curates:
            raise PermissionDenied("This comes out when the challenge is revealed.")
        self.record_access("viewed a hidden analysis", what)

    def open_analysis_of_all_sets(self, what: object) -> None:
        """For a report or a study, which may reflect any set."""
        self.open_analysis(what, self.challenge.sets.values_list("name", flat=True))

    def record_access(self, action: str, what: object = "") -> None:
        record(self.challenge, self.user, action, what)

    def _truth_is_out(self, truth: TruthSet) -> bool:
        return self.challenge.revealed_at is not None and not _withheld(truth)

    def _record_unless_public(self, public: Detail | None, action: str, what: object) -> None:
        if public != Detail.FULL:
            self.record_access(action, what)


def disclose(standing: dict[str, Any], detail: Detail) -> dict[str, Any]:
    """One stored standing, as far as it may be shown. Every number on every route passes through here."""
    low, high = standing["auc_range"] or (None, None)
    best, worst = standing["rank_range"] or (None, None)
    numbers = {"mean_auc_low": low, "mean_auc_high": high, **standing["statistics"]}
    if detail == Detail.FULL:
        numbers["terms"] = standing["terms"]
    else:
        # No median, which is one term's own value, and no count of the scorable terms.
        numbers = {
            name: round(value, DECIMALS)
            for name, value in numbers.items()
            if name.startswith(AGGREGATES) and value is not None
        }
    plain = {name: standing[name] for name in ("category", "coverage", "rank", "wins", "losses")}
    return plain | numbers | {"auc_rank_low": best, "auc_rank_high": worst}


def disclose_row(row: dict[str, Any], detail: Detail) -> dict[str, Any]:
    """For a row whose numbers are all means or shares."""
    if detail == Detail.FULL:
        return row
    return {key: round(value, DECIMALS) if isinstance(value, float) else value for key, value in row.items()}


def _withheld(truth: TruthSet) -> bool:
    return truth.kind == TruthSet.Kind.PROSPECTIVE and truth.revealed_at is None
