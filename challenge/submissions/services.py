"""Accept submissions, and what teams and organizers do with them afterwards."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import timedelta
from typing import Any

from django.db import DatabaseError, transaction
from django.utils import timezone

from challenge.accounts.mail import notify
from challenge.accounts.models import User
from challenge.audit.log import record
from challenge.challenges.models import Challenge, Round
from challenge.refusal import Refused
from challenge.results.boards import request_refresh
from challenge.submissions.controls import queue_controls
from challenge.submissions.models import Submission
from challenge.submissions.quota import round_to_submit_to
from challenge.submissions.scoring import queue_scoring, score_again
from challenge.teams.models import Team
from challenge.teams.services import team_addresses
from challenge.uploads import services as uploads
from challenge.uploads.models import Upload
from challenge.uploads.receiving import Received
from scoring.limits import Limit

UNFINISHED_PER_TEAM = 10
# Together, longer than storing an upload can take.
ARRIVAL_TIME = timedelta(minutes=5)
SLOWEST_BYTES_A_SECOND = 2 << 20


def begin_upload(team: Team, sender: User, file_name: str, length: int, metadata: str = "") -> Upload:
    if length > Limit.UPLOAD_BYTES.most:
        raise Refused(f"The file is over the limit of {Limit.UPLOAD_BYTES.most:,} bytes.", 413)
    if not length:
        raise Refused("The file is empty.", 400)
    return team.uploads.create(
        sender=sender, file_name=uploads.plain_file_name(file_name), length=length, metadata=metadata
    )


def begin_resumable_upload(team: Team, sender: User, file_name: str, length: int, metadata: str) -> Upload:
    """Refuses at once what would be refused after the last byte anyway."""
    round_to_submit_to(team, timezone.now())
    for oldest in uploads.unfinished().filter(team=team).order_by("-touched_at")[UNFINISHED_PER_TEAM - 1 :]:
        uploads.discard(oldest)
    return begin_upload(team, sender, file_name, length, metadata)


def submit_file(team: Team, sender: User, received: Received) -> Submission:
    """Submit a file that came in one piece."""
    if not received.whole:
        raise Refused("The connection ended before the file did. Nothing was submitted.", 400)
    upload = begin_upload(team, sender, str(received.file.name), received.size)
    try:
        return complete_upload(upload, received)
    except Refused:
        uploads.discard(upload)
        raise


def complete_upload(upload: Upload, last: Received) -> Submission:
    """Reserve the quota as of the last byte, store that chunk, and queue the scoring."""
    submission = _reserve(upload, last)

    def queue() -> None:
        if not submission.move(Submission.State.QUEUED):
            raise Refused("Another request has completed this upload.")
        queue_scoring(submission)

    try:
        uploads.append(upload, last.file, queue)
    except BaseException:
        # If the database is what failed, the sweep frees the reservation.
        with suppress(DatabaseError):
            _release(pk=submission.pk)
        raise
    return submission


def _reserve(upload: Upload, last: Received) -> Submission:
    team = upload.team
    assert team is not None
    with team.challenge.locked():
        team = team.challenge.teams.get(pk=team.pk)
        # An earlier attempt at this last chunk may have died between reserving and storing.
        _release(upload=upload)
        if team.submissions.filter(upload=upload).exists():
            raise Refused("Another request has completed this upload.")
        round_ = round_to_submit_to(team, last.at)
        return team.submissions.create(
            challenge=team.challenge, round=round_, upload=upload, received_at=last.at, **latest_description(team)
        )


def latest_description(team: Team) -> dict[str, Any]:
    """A new submission starts with this, so that a declaration of outside data is never lost by oversight."""
    return dict(team.submissions.values("method", "outside_data").first() or {})


@transaction.atomic
def _release(**which: Any) -> None:
    """Free a reservation, unless it has become a submission."""
    # Django deletes by id what it has selected before. Without the lock, that row could be acknowledged in between.
    for reservation in Submission.objects.filter(state=Submission.State.ARRIVING, **which).select_for_update():
        reservation.delete()


def drop_abandoned() -> None:
    """Free the quota of uploads whose server died while storing them. None was acknowledged."""
    for one in Submission.objects.filter(state=Submission.State.ARRIVING).select_related("upload"):
        storing = timedelta(seconds=(one.upload.length - one.upload.offset) / SLOWEST_BYTES_A_SECOND)
        if one.received_at + ARRIVAL_TIME + storing < timezone.now():
            _release(pk=one.pk)


@contextmanager
def _changing(submission: Submission, actor: User, action: str, reason: str = "") -> Iterator[None]:
    with submission.challenge.locked():
        submission.refresh_from_db()
        yield
        submission.save(update_fields=["chosen", "withdrawn_at", "method", "outside_data", "refunded"])
        record(submission.challenge, actor, action, f"{submission}: {reason}" if reason else submission)
        request_refresh(submission.challenge)


def choose(submission: Submission, actor: User, chosen: bool) -> None:
    """Make a submission the one that counts, or go back to counting the latest."""
    with _changing(submission, actor, "chose the entry" if chosen else "unchose the entry"):
        round_ = Round.objects.get(pk=submission.round_id or 0)
        if round_.stage != Round.Stage.OPEN:
            raise Refused("The choice froze at the deadline.")
        if chosen and (submission.state != Submission.State.SCORED or submission.withdrawn_at):
            raise Refused("Only a scored submission that is not withdrawn can count.")
        round_.submissions.filter(team=submission.team).update(chosen=False)
        submission.chosen = chosen


def withdraw(submission: Submission, actor: User) -> None:
    with _changing(submission, actor, "withdrew"):
        if submission.withdrawn_at:
            raise Refused("This submission is withdrawn already.")
        submission.withdrawn_at = timezone.now()


def describe(submission: Submission, actor: User, method: str, outside_data: str) -> None:
    with _changing(submission, actor, "described the method", f"outside data: {outside_data or 'none'}"):
        submission.method, submission.outside_data = method, outside_data


def refund(submission: Submission, actor: User) -> None:
    with _changing(submission, actor, "refunded the quota"):
        submission.refunded = True


def rescore(challenge: Challenge, actor: User) -> None:
    """Try failed submissions again, and fill in missing results. No result is ever removed."""
    with challenge.locked():
        for submission in challenge.submissions.filter(state=Submission.State.FAILED):
            # The team was told that this one cost no quota.
            submission.move(Submission.State.QUEUED, problem="", refunded=True)
            queue_scoring(submission)
        if challenge.published:
            queue_controls(challenge)
        score_again(challenge)
        record(challenge, actor, "rescored the challenge")


def disqualify(team: Team, actor: User, reason: str) -> None:
    """An empty reason reinstates the team."""
    challenge, verb = team.challenge, "disqualified" if reason else "reinstated"
    with challenge.locked():
        Team.objects.filter(pk=team.pk).update(disqualified_for=reason)
        record(challenge, actor, f"{verb} a team", f"{team}: {reason}" if reason else team)
        notify(team_addresses(challenge, team), f"{challenge}: {team} was {verb}", reason, team.get_absolute_url())
        request_refresh(challenge)
