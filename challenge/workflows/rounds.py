"""Schedule rounds. Their order and their separation are checked under the challenge's lock."""

from datetime import datetime
from typing import Any

from django.utils import timezone

from challenge.accounts.models import User
from challenge.audit.log import record
from challenge.challenges.models import Challenge, Round
from challenge.refusal import Refused, refuse_if
from challenge.results.boards import request_refresh
from challenge.teams.services import tell_teams
from challenge.times import with_zone


def why_no_more_rounds(challenge: Challenge) -> str:
    return (
        "Hidden results have been revealed, so no more submissions can be accepted." if challenge.has_revealed else ""
    )


def why_not_change(round_: Round) -> str:
    return f"{round_}'s results have been shown, so it can no longer change." if round_.results_shown_at else ""


def why_not_delete(round_: Round) -> str:
    if round_ != round_.challenge.rounds.last() or round_.results_shown_at or round_.submissions.exists():
        return "Only the last round can be deleted, and only while it has no submissions or results."
    return ""


def add_round(challenge: Challenge, actor: User | None, **fields: Any) -> Round:
    with challenge.locked():
        last = challenge.rounds.last()
        round_ = Round(challenge=challenge, number=last.number + 1 if last else 1, **fields)
        _check_new_deadline(round_)
        _check_live_board(round_)
        _check_and_save(round_)
        record(challenge, actor, f"added {str(round_).lower()}", _describe(fields))
    return round_


def change_round(round_: Round, actor: User | None, **fields: Any) -> None:
    challenge = round_.challenge
    with challenge.locked():
        round_.refresh_from_db()
        changes = {name: value for name, value in fields.items() if getattr(round_, name) != value}
        if not changes:
            return
        refuse_if(why_not_change(round_))
        if "opens_at" in changes and round_.submissions.exists():
            raise Refused(f"{round_} has submissions, so its opening time can no longer change.")
        for name, value in changes.items():
            setattr(round_, name, value)
        if "deadline" in changes:
            _check_new_deadline(round_)
        if "live_board" in changes:
            _check_live_board(round_)
        _check_and_save(round_)
        if changes.keys() & {"opens_at", "deadline"}:
            _tell_of_new_times(round_)
        record(challenge, actor, f"changed {str(round_).lower()}", _describe(changes))


def close_round(round_: Round, actor: User | None) -> None:
    with round_.challenge.locked():
        round_.refresh_from_db()
        if round_.stage != Round.Stage.OPEN:
            raise Refused(f"{round_} is not open.")
        round_.deadline = timezone.now()
        round_.save(update_fields=["deadline"])
        _tell_of_new_times(round_)
        record(round_.challenge, actor, f"closed {str(round_).lower()} early")


def delete_round(round_: Round, actor: User) -> None:
    challenge = round_.challenge
    with challenge.locked():
        round_.refresh_from_db()
        refuse_if(why_not_delete(round_))
        record(challenge, actor, f"deleted {str(round_).lower()}")
        round_.delete()


def _check_new_deadline(round_: Round) -> None:
    refuse_if(why_no_more_rounds(round_.challenge))
    if round_.deadline <= timezone.now():
        raise Refused("The deadline must lie in the future.", 400)


def _check_and_save(round_: Round) -> None:
    challenge = round_.challenge
    if round_.opens_at >= round_.deadline:
        raise Refused("The round must open before its deadline.", 400)
    if earlier := challenge.rounds.filter(number__lt=round_.number, deadline__gte=round_.opens_at).first():
        raise Refused(f"Rounds never overlap: this one must open after the deadline of {str(earlier).lower()}.", 400)
    if later := challenge.rounds.filter(number__gt=round_.number, opens_at__lte=round_.deadline).first():
        raise Refused(f"Rounds never overlap: this one must end before {str(later).lower()} opens.", 400)
    round_.save()
    request_refresh(challenge)


def _check_live_board(round_: Round) -> None:
    if round_.live_board and not round_.challenge.has_live_slice:
        raise Refused("A live board needs a build with a live slice.", 400)


def _tell_of_new_times(round_: Round) -> None:
    challenge = round_.challenge
    opens_at, deadline = (with_zone(moment, challenge.time_zone) for moment in (round_.opens_at, round_.deadline))
    moved = "has been closed early" if round_.deadline <= timezone.now() else "has new times"
    tell_teams(challenge, f"{challenge}: {str(round_).lower()} {moved}", f"Opens: {opens_at}\nDeadline: {deadline}")


def _describe(fields: dict[str, Any]) -> str:
    return ", ".join(
        f"{name} = {value.isoformat() if isinstance(value, datetime) else value}" for name, value in fields.items()
    )
