"""Schedule rounds. Their order and their separation are checked under the challenge's lock."""

from datetime import datetime
from typing import Any

from django.utils import timezone

from challenge.accounts.models import User
from challenge.audit.log import record
from challenge.challenges.models import Challenge, Round
from challenge.refusal import Refused
from challenge.results.boards import request_refresh


def add_round(challenge: Challenge, actor: User | None, **fields: Any) -> Round:
    with challenge.locked():
        last = challenge.rounds.last()
        round_ = Round(challenge=challenge, number=last.number + 1 if last else 1, **fields)
        _check_new_deadline(round_)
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
        if round_.results_shown_at:
            raise Refused(f"{round_}'s results have been shown, so it can no longer change. Add a new round.")
        if "opens_at" in changes and round_.submissions.exists():
            raise Refused(f"{round_} has submissions, so its opening time can no longer change.")
        for name, value in changes.items():
            setattr(round_, name, value)
        if "deadline" in changes:
            _check_new_deadline(round_)
        _check_and_save(round_)
        record(challenge, actor, f"changed {str(round_).lower()}", _describe(changes))


def close_round(round_: Round, actor: User | None) -> None:
    with round_.challenge.locked():
        round_.refresh_from_db()
        if round_.stage != Round.Stage.OPEN:
            raise Refused(f"{round_} is not open.")
        round_.deadline = timezone.now()
        round_.save(update_fields=["deadline"])
        record(round_.challenge, actor, f"closed {str(round_).lower()} early")


def delete_round(round_: Round, actor: User) -> None:
    challenge = round_.challenge
    with challenge.locked():
        round_.refresh_from_db()
        if round_ != challenge.rounds.last() or round_.results_shown_at or round_.submissions.exists():
            raise Refused("Only the last round can be deleted, and only while it has no submissions or results.")
        record(challenge, actor, f"deleted {str(round_).lower()}")
        round_.delete()


def _check_new_deadline(round_: Round) -> None:
    challenge = round_.challenge
    if challenge.revealed_at or challenge.sets.exclude(revealed_at=None).exists():
        raise Refused("Hidden results have been revealed, so no more submissions can be accepted.")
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
    if round_.live_board and not challenge.has_live_slice:
        raise Refused("A live board needs a build with a live slice.", 400)
    round_.save()
    request_refresh(challenge)


def _describe(fields: dict[str, Any]) -> str:
    return ", ".join(
        f"{name} = {value.isoformat() if isinstance(value, datetime) else value}" for name, value in fields.items()
    )
