"""Found, join, leave and hand over teams; invite and remove people."""

from datetime import timedelta

from django.db.models import QuerySet
from django.urls import reverse
from django.utils import timezone

from challenge.accounts.mail import notify
from challenge.accounts.models import User
from challenge.audit.log import record
from challenge.challenges.models import Challenge
from challenge.refusal import Refused
from challenge.teams.models import Invitation, Role, Seat, Team
from scoring.methods.catalogue import CONTROLS, METHODS

# Anybody can found a team, so this bounds the e-mail that a stranger can make the site send.
TEAM_INVITATIONS_A_DAY = 20
PARTS: dict[str, str] = {Role.ORGANIZER: "organize", Role.CURATOR: "curate predictions in"}


def team_addresses(challenge: Challenge, team: Team | None = None) -> list[str]:
    seats = challenge.seats.filter(team=team) if team else challenge.seats.exclude(team=None)
    return list(seats.values_list("user__email", flat=True))


def create_team(challenge: Challenge, user: User, name: str, rules_version: int) -> Team:
    with challenge.locked():
        seat = _free_seat(challenge, user)
        if seat.left_with_submissions:
            raise Refused("Your earlier team has submitted, so you can join a team but not found one.")
        _check_name(challenge, name)
        seat.team, seat.role = challenge.teams.create(name=name, accepted_rules=0), Role.CAPTAIN
        seat.save()
        record(challenge, user, "founded a team", name)
        accept_rules(seat.team, user, rules_version)
    return seat.team


def rename_team(team: Team, actor: User, name: str) -> None:
    with team.challenge.locked():
        _check_name(team.challenge, name, team)
        record(team.challenge, actor, "renamed a team", f"{team} to {name}")
        Team.objects.filter(pk=team.pk).update(name=name)


def accept_rules(team: Team, actor: User, version: int) -> None:
    with team.challenge.locked():
        if version != team.challenge.rules.latest().version:
            raise Refused("The rules have changed in the meantime. Read the current version first.")
        team.accepted_rules = version
        team.save(update_fields=["accepted_rules"])
        record(team.challenge, actor, "accepted the rules", f"version {version} for {team}")


def invite(challenge: Challenge, actor: User, email: str, role: str, team: Team | None = None) -> Invitation:
    with challenge.locked():
        lately = challenge.events.filter(action="invited", actor=actor.email, at__gt=timezone.now() - timedelta(1))
        if team and lately.count() >= TEAM_INVITATIONS_A_DAY:
            raise Refused(f"You can send {TEAM_INVITATIONS_A_DAY} invitations a day.", 429)
        invitation, _ = challenge.invitations.get_or_create(email=email.lower(), role=role, team=team)
        record(challenge, actor, "invited", invitation)
        part = f"join the team {team} in" if team else PARTS.get(role, "take part in")
        text = f"{actor.email} invites you to {part} {challenge}. To accept, sign in or sign up with this address:"
        notify([invitation.email], f"An invitation to {challenge}", text, reverse("account"))
    return invitation


def invitations_to(user: User) -> QuerySet[Invitation]:
    addresses = user.emailaddress_set.filter(verified=True).values("email")  # type: ignore[attr-defined]
    return Invitation.objects.filter(email__in=addresses).select_related("challenge", "team")


def accept_invitation(invitation: Invitation, user: User) -> None:
    challenge = invitation.challenge
    with challenge.locked():
        if not challenge.invitations.filter(pk=invitation.pk).delete()[0]:
            raise Refused("This invitation has been withdrawn.")
        if invitation.team:
            if challenge.visibility != Challenge.Visibility.PUBLIC and not challenge.seats.filter(user=user).exists():
                raise Refused("This challenge is by invitation. An organizer must admit you first.")
            seat = _free_seat(challenge, user)
            seat.team, seat.role = invitation.team, Role.MEMBER
        else:
            seat = challenge.seats.get_or_create(user=user)[0]
        if invitation.role in (Role.ORGANIZER, Role.CURATOR) and seat.role != Role.ORGANIZER:
            if seat.team or seat.left_with_submissions:
                raise Refused("You compete in this challenge, so you cannot see its private data.")
            seat.role, seat.saw_private_data = invitation.role, True
        seat.save()
        record(challenge, user, "accepted an invitation", invitation)


def drop_invitation(invitation: Invitation, actor: User) -> None:
    with invitation.challenge.locked():
        record(invitation.challenge, actor, "cancelled an invitation", invitation)
        invitation.delete()


def hand_over(team: Team, actor: User, successor: Seat) -> None:
    with team.challenge.locked():
        demoted = team.seats.filter(user=actor, role=Role.CAPTAIN).update(role=Role.MEMBER)
        if not demoted or not team.seats.filter(pk=successor.pk).update(role=Role.CAPTAIN):
            raise Refused("The team has changed in the meantime.")
        record(team.challenge, actor, "handed over a team", f"{team} to {successor}")


def vacate(seat: Seat, actor: User) -> None:
    """Take a person off their team, the organizers or the curators. They stay admitted as a guest."""
    challenge = seat.challenge
    with challenge.locked():
        seat.refresh_from_db()
        team, others = seat.team, challenge.seats.exclude(pk=seat.pk)
        if seat.role == Role.ORGANIZER and not others.filter(role=Role.ORGANIZER).exists():
            raise Refused(f"{challenge} needs an organizer. Invite another one first.")
        if seat.role == Role.CAPTAIN and others.filter(team=team).exists():
            raise Refused("Hand the team over before you leave it.")
        record(challenge, actor, "removed a person", f"{seat} from {team or f'the {seat.role}s'}")
        seat.left_with_submissions |= team is not None and team.submissions.exists()
        seat.team, seat.role = None, Role.GUEST
        seat.save()
        if team and not team.seats.exists():
            team.invitations.all().delete()
            if not team.uploads.exists():
                team.delete()


def _free_seat(challenge: Challenge, user: User) -> Seat:
    seat = challenge.seats.get_or_create(user=user)[0]
    if seat.saw_private_data:
        raise Refused("Organizers and curators have seen the private data, so they cannot be on a team.")
    if seat.team:
        raise Refused(f"You are on the team {seat.team} already. Leave it first.")
    return seat


def _check_name(challenge: Challenge, name: str, own: Team | None = None) -> None:
    others = challenge.teams.exclude(pk__in=[own.pk] if own else []).values_list("name", flat=True)
    if name.casefold() in {other.casefold() for other in (*others, *(METHODS[key].title for key in CONTROLS))}:
        raise Refused("Another entrant has this name.")
