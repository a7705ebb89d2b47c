"""Who may compete, and who may see private data. Leaving, or signing up again, clears nothing."""

from typing import Any

from django.db.models import Q, QuerySet

from challenge.accounts.models import User
from challenge.challenges.models import Challenge
from challenge.refusal import refuse_if
from challenge.teams.models import PastPart, Seat, Team


def addresses_of(user: User) -> set[str]:
    verified = user.emailaddress_set.filter(verified=True)  # type: ignore[attr-defined]
    return {user.email.lower(), *verified.values_list("email", flat=True)}


def why_not_join(challenge: Challenge, user: User, team: Team | None = None) -> str:
    past = _past_parts(user).filter(challenge=challenge)
    if past.filter(saw_private_data=True).exists():
        return "Organizers and curators have seen the private data, so they cannot be on a team."
    if seat := challenge.seats.filter(user=user).exclude(team=None).first():
        return f"You are on the team {seat.team} already. Leave it first."
    if barred := next((one.team for one in past if one.team and one.team.disqualified_for and one.team != team), None):
        return f"Your earlier team, {barred}, is disqualified, so you cannot be on another."
    return ""


def why_not_found(challenge: Challenge, user: User) -> str:
    if reason := why_not_join(challenge, user):
        return reason
    if _past_parts(user).filter(challenge=challenge, left_submissions=True).exists():
        return "Your earlier team has submitted, so you can join a team but not found one."
    return "This challenge has ended." if challenge.has_revealed else ""


def why_not_insider(challenge: Challenge, user: User) -> str:
    competes = challenge.seats.filter(user=user).exclude(team=None).exists()
    if competes or _past_parts(user).filter(challenge=challenge, left_submissions=True).exists():
        return "You compete in this challenge, so you cannot see its private data."
    return ""


def make_insider(challenge: Challenge, user: User, role: str) -> None:
    """An organizer or a curator."""
    refuse_if(why_not_insider(challenge, user))
    Seat.objects.update_or_create(challenge=challenge, user=user, defaults={"role": role})
    remember(user, challenge_id=challenge.pk, saw_private_data=True)


def remember(user: User, **part: Any) -> None:
    known = set(PastPart.objects.filter(user=user, **part).values_list("email", flat=True))
    PastPart.objects.bulk_create(PastPart(user=user, email=email, **part) for email in addresses_of(user) - known)


def remember_by_address(user: User) -> None:
    """Before an account is deleted, since its addresses may have changed."""
    for part in list(_past_parts(user).values("challenge_id", "saw_private_data", "left_submissions", "team_id")):
        remember(user, **part)


def _past_parts(user: User) -> QuerySet[PastPart]:
    return PastPart.objects.filter(Q(user=user) | Q(email__in=addresses_of(user))).select_related("team")
