"""Which submission counts for each team. It follows from the rows alone, so nothing needs freezing."""

from django.db.models import Q
from django.utils import timezone

from challenge.challenges.models import Round
from challenge.submissions.models import Submission
from challenge.teams.models import Team


def counted(round_: Round, team: Team | None = None) -> list[Submission]:
    """Each team's chosen submission, or else its latest scored one.

    One that was withdrawn after the deadline is still the one, so that no other takes its place.
    """
    standing = Q(withdrawn_at=None) | Q(withdrawn_at__gt=round_.deadline)
    candidates = round_.submissions.filter(standing, state=Submission.State.SCORED)
    ordered = candidates.select_related("team").defer("receipt").order_by("chosen", "received_at", "id")
    return list({one.team_id: one for one in (ordered.filter(team=team) if team else ordered)}.values())


def is_outdated(submission: Submission) -> bool:
    """Whether sending its file again would achieve something. If not, its sender has only missed the receipt."""
    now, own = timezone.now(), submission.challenge.submissions.filter(team=submission.team_id)
    another_round = submission.challenge.rounds.filter(opens_at__lte=now, deadline__gte=now).exclude(
        submissions=submission
    )
    return bool(submission.withdrawn_at or submission.problem) or own.first() != submission or another_round.exists()
