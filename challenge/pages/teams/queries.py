"""What a team sees of itself, on its page and through the API."""

from typing import Any

from challenge.submissions.counting import counted
from challenge.submissions.quota import current_quota
from challenge.teams.models import Team


def workspace_of(team: Team) -> dict[str, Any]:
    return {
        "team": team,
        "members": team.seats.select_related("user"),
        "invitations": team.invitations.select_related("challenge"),
        "quota": current_quota(team),
        "counted": [entry.pk for round_ in team.challenge.rounds.all() for entry in counted(round_, team)],
    }
