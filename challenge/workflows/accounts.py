"""What an account's start and end mean for its challenges."""

from django.db import transaction

from challenge.accounts.mail import deliver
from challenge.accounts.models import User
from challenge.accounts.services import create_verified_user
from challenge.audit.log import record
from challenge.challenges.models import Challenge
from challenge.jobs.models import Job
from challenge.refusal import refuse_if
from challenge.teams import services as teams
from challenge.teams.eligibility import make_insider, remember_by_address
from challenge.teams.models import Role


@transaction.atomic
def create_administrator(email: str, password: str) -> User:
    user = create_verified_user(email, password, is_administrator=True, may_organize=True)
    record(None, user, "became the administrator")
    # `funcarena publish` may have run before anybody could organize.
    for challenge in Challenge.objects.exclude(seats__role=Role.ORGANIZER):
        make_insider(challenge, user, Role.ORGANIZER)
    return user


def why_not_delete(user: User) -> str:
    if user.is_administrator:
        return (
            "The site needs its administrator. To pass the account on, turn two-factor sign-in off and "
            "change its e-mail address."
        )
    return next(filter(None, map(teams.why_not_vacate, user.seats.filter(role=Role.ORGANIZER))), "")


@transaction.atomic
def delete_account(user: User) -> None:
    """Submissions belong to their team, so every leaderboard stays as it is."""
    refuse_if(why_not_delete(user))
    for seat in user.seats.exclude(role=Role.GUEST).select_related("challenge", "team"):
        if seat.role == Role.CAPTAIN and seat.team and (successor := seat.team.seats.exclude(pk=seat.pk).first()):
            teams.hand_over(seat.team, user, successor)
        teams.vacate(seat, user)
    remember_by_address(user)
    teams.invitations_to(user).delete()
    deliver.jobs().filter(argument__0=user.email).exclude(state=Job.State.RUNNING).delete()
    record(None, user, "deleted their account")
    user.delete()
