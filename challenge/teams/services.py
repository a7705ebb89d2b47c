"""Found, join, leave and hand over teams; invite and remove people."""

from datetime import timedelta

from django.db.models import Q, QuerySet
from django.utils import timezone

from challenge.accounts.mail import notify
from challenge.accounts.models import User
from challenge.audit.log import record
from challenge.challenges.models import Challenge
from challenge.challenges.signals import entries_changed
from challenge.refusal import Refused, refuse_if
from challenge.teams.eligibility import (
    addresses_of,
    make_insider,
    remember,
    why_not_found,
    why_not_insider,
    why_not_join,
)
from challenge.teams.models import Invitation, Role, Seat, Team
from scoring.methods.catalogue import CONTROLS, METHODS

# Anybody can found a team, so this bounds the e-mail that a stranger can make the site send.
TEAM_INVITATIONS_A_DAY = 20
RENAMES_A_DAY = 3
PARTS: dict[str, str] = {Role.ORGANIZER: "organize", Role.CURATOR: "curate predictions in"}


def team_addresses(challenge: Challenge, team: Team | None = None) -> list[str]:
    seats = challenge.seats.filter(team=team) if team else challenge.seats.exclude(team=None)
    return list(seats.values_list("user__email", flat=True))


def tell_teams(challenge: Challenge, subject: str, text: str, page: str = "challenge", *keys: str | int) -> None:
    notify(team_addresses(challenge), subject, text, page, challenge.slug, *keys)


def create_team(challenge: Challenge, user: User, name: str, rules_version: int) -> Team:
    with challenge.locked():
        refuse_if(why_not_found(challenge, user) or _why_not_admitted(challenge, user))
        _check_name(challenge, name)
        team = challenge.teams.create(name=name, accepted_rules=0)
        challenge.seats.update_or_create(user=user, defaults={"team": team, "role": Role.CAPTAIN})
        record(challenge, user, "founded a team", name)
        accept_rules(team, user, rules_version)
    return team


def rename_team(team: Team, actor: User, name: str) -> None:
    challenge = team.challenge
    with challenge.locked():
        _check_name(challenge, name, team)
        if challenge.reports.exists() and _done_today(challenge, actor, "renamed a team") >= RENAMES_A_DAY:
            raise Refused(f"Each new name remakes the report, so you can rename {RENAMES_A_DAY} times a day.", 429)
        record(challenge, actor, "renamed a team", f"{team} to {name}")
        Team.objects.filter(pk=team.pk).update(name=name)
        entries_changed.send(Team, challenge=challenge)


def accept_rules(team: Team, actor: User, version: int) -> None:
    with team.challenge.locked():
        if version != team.challenge.rules.latest().version:
            raise Refused("The rules have changed in the meantime. Read the current version first.")
        team.accepted_rules = version
        team.save(update_fields=["accepted_rules"])
        record(team.challenge, actor, "accepted the rules", f"version {version} for {team}")


def invite(challenge: Challenge, actor: User, email: str, role: str, team: Team | None = None) -> Invitation:
    with challenge.locked():
        if team and _done_today(challenge, actor, "invited") >= TEAM_INVITATIONS_A_DAY:
            raise Refused(f"You can send {TEAM_INVITATIONS_A_DAY} invitations a day.", 429)
        invitation, _ = challenge.invitations.update_or_create(
            email=email.lower(), role=role, team=team, defaults={"sender": actor}
        )
        record(challenge, actor, "invited", invitation)
        part = f"join the team {team} in" if team else PARTS.get(role, "take part in")
        text = f"{actor.email} invites you to {part} {challenge}. To accept, sign in or sign up with this address:"
        notify([invitation.email], f"An invitation to {challenge}", text, "account")
    return invitation


def invitations_to(user: User) -> QuerySet[Invitation]:
    addresses = user.emailaddress_set.filter(verified=True).values("email")  # type: ignore[attr-defined]
    return Invitation.objects.filter(email__in=addresses).select_related("challenge", "team")


def why_not_accept(invitation: Invitation, user: User) -> str:
    if invitation.team:
        challenge = invitation.challenge
        return _why_not_admitted(challenge, user) or why_not_join(challenge, user, invitation.team)
    return "" if invitation.role == Role.GUEST else why_not_insider(invitation.challenge, user)


def accept_invitation(invitation: Invitation, user: User) -> None:
    challenge = invitation.challenge
    with challenge.locked():
        if not challenge.invitations.filter(pk=invitation.pk).delete()[0]:
            raise Refused("This invitation has been withdrawn.")
        refuse_if(why_not_accept(invitation, user))
        seat = challenge.seats.get_or_create(user=user)[0]
        if invitation.team:
            seat.team, seat.role = invitation.team, Role.MEMBER
            seat.save()
        elif invitation.role != Role.GUEST and seat.role != Role.ORGANIZER:
            make_insider(challenge, user, invitation.role)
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


def why_not_vacate(seat: Seat) -> str:
    others = seat.challenge.seats.exclude(pk=seat.pk)
    if seat.role == Role.ORGANIZER and not others.filter(role=Role.ORGANIZER).exists():
        return f"{seat.challenge} needs an organizer. Invite another one first."
    if seat.role == Role.CAPTAIN and others.filter(team=seat.team).exists():
        return "Hand the team over before you leave it."
    return ""


def vacate(seat: Seat, actor: User) -> None:
    """Take a person off their team, the organizers or the curators. They stay admitted as a guest."""
    challenge, meant = seat.challenge, (seat.team_id, seat.role == Role.GUEST)
    with challenge.locked():
        seat.refresh_from_db()
        if (seat.team_id, seat.role == Role.GUEST) != meant:
            raise Refused(f"The part of {seat} has changed in the meantime.")
        refuse_if(why_not_vacate(seat))
        team = seat.team
        record(challenge, actor, "removed a person", f"{seat} from {team or f'the {seat.role}s'}")
        # Otherwise they could come back through an invitation that they had sent or been sent.
        challenge.invitations.filter(Q(sender=seat.user) | Q(email__in=addresses_of(seat.user)), team=None).delete()
        seat.team, seat.role = None, Role.GUEST
        seat.save()
        if team:
            _leave(team, seat.user)


def remove_guest(seat: Seat, actor: User) -> None:
    with seat.challenge.locked():
        vacate(seat, actor)
        seat.delete()


def _leave(team: Team, user: User) -> None:
    # Locked first, so that no chunk is being added.
    for upload in team.uploads.filter(sender=user, submission=None).select_for_update(of=["self"]):
        upload.delete()
    if (submitted := team.submissions.exists()) or team.disqualified_for:
        remember(user, challenge_id=team.challenge_id, team_id=team.pk, left_submissions=submitted)
    if not team.seats.exists():
        team.invitations.all().delete()
        if not team.uploads.exists() and not team.disqualified_for:
            team.delete()


def _why_not_admitted(challenge: Challenge, user: User) -> str:
    admitted = challenge.visibility == Challenge.Visibility.PUBLIC or challenge.seats.filter(user=user).exists()
    return "" if admitted else "This challenge is by invitation. An organizer must admit you first."


def _done_today(challenge: Challenge, actor: User, action: str) -> int:
    return challenge.events.filter(action=action, actor=actor.email, at__gt=timezone.now() - timedelta(1)).count()


def _check_name(challenge: Challenge, name: str, own: Team | None = None) -> None:
    others = challenge.teams.exclude(pk__in=[own.pk] if own else []).values_list("name", flat=True)
    if name.casefold() in {other.casefold() for other in (*others, *(METHODS[key].title for key in CONTROLS))}:
        raise Refused("Another entrant has this name.")
