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
from challenge.challenges.models import Round
from challenge.challenges.signals import entries_changed
from challenge.refusal import Refused
from challenge.storage.files import plain_file_name
from challenge.submissions.budgets import make_room
from challenge.submissions.models import Submission
from challenge.submissions.quota import round_to_submit_to
from challenge.submissions.signals import submission_accepted
from challenge.teams.models import Team
from challenge.teams.services import team_addresses
from challenge.uploads import services as uploads
from challenge.uploads.models import Upload
from challenge.uploads.receiving import Received
from scoring.limits import Limit

UNFINISHED_PER_PERSON = 10
CANCELLED = "This upload has been cancelled."
# Together, longer than storing an upload can take.
ARRIVAL_TIME = timedelta(minutes=5)
SLOWEST_BYTES_A_SECOND = 2 << 20
EDITED = ("chosen", "withdrawn_at", "method", "outside_data", "redeclared_at", "declared_before", "refunded")


def begin_upload(team: Team, sender: User, file_name: str, length: int, **fields: Any) -> Upload:
    if length > Limit.UPLOAD_BYTES.most:
        raise Refused(f"The file is over the limit of {Limit.UPLOAD_BYTES.most:,} bytes.", 413)
    if not length:
        raise Refused("The file is empty.", 400)
    upload = Upload(team=team, sender=sender, file_name=plain_file_name(file_name), length=length, **fields)
    make_room(upload, length)
    upload.save()
    return upload


def begin_resumable_upload(team: Team, sender: User, file_name: str, length: int, metadata: str) -> Upload:
    """Refuses at once what would be refused after the last byte anyway."""
    round_to_submit_to(team, timezone.now())
    upload = begin_upload(team, sender, file_name, length, metadata=metadata)
    for oldest in uploads.unfinished().filter(sender=sender).order_by("-touched_at")[UNFINISHED_PER_PERSON:]:
        uploads.discard(oldest)
    return upload


def submit_file(team: Team, sender: User, received: Received, **description: str) -> Submission:
    """Submit a file that came in one piece."""
    if not received.whole:
        raise Refused("The connection ended before the file did. Nothing was submitted.", 400)
    upload = begin_upload(team, sender, str(received.file.name), received.size, description=description)
    try:
        return complete_upload(upload, received)
    except Refused:
        uploads.discard(upload)
        raise


def add_chunk(upload: Upload, chunk: Received) -> None:
    """`chunk` starts at `upload.offset`.

    A stalled request that it replaces may have stored its first bytes meanwhile. Then only the rest is added.
    """
    start = upload.offset
    try:
        if chunk.size and start + chunk.size == upload.length:
            complete_upload(upload, chunk)
        elif chunk.size:
            uploads.append(upload, chunk.file)
    except uploads.Overtaken:
        if not (fresh := Upload.objects.filter(pk=upload.pk).first()):
            raise Refused(CANCELLED, 404) from None
        if fresh.offset == start:
            raise
        upload.offset, upload.touched_at = fresh.offset, fresh.touched_at
        if upload.offset < start + chunk.size:
            rest = chunk.without_first(upload.offset - start)
            with rest.file:
                add_chunk(upload, rest)


def describe_upload(upload: Upload, actor: User, **description: str) -> None:
    """Its submission gets these texts with its last byte, or at once if that has come."""
    assert upload.team is not None
    with upload.team.challenge.locked():
        upload.refresh_from_db(fields=["description"])
        upload.description |= description
        upload.save(update_fields=["description"])
        if submission := Submission.objects.filter(upload=upload).first():
            describe(submission, actor, **description)


def complete_upload(upload: Upload, last: Received) -> Submission:
    """Reserve the quota as of the last byte, store that chunk, and queue the scoring."""
    submission = _reserve(upload, last)

    def queue() -> None:
        if not submission.move(Submission.State.QUEUED):
            raise uploads.Overtaken
        submission_accepted.send(Submission, submission=submission)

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
        if not (stored := Upload.objects.filter(pk=upload.pk).select_for_update(no_key=True).first()):
            raise Refused(CANCELLED, 404)
        if stored.offset != upload.offset:
            raise uploads.Overtaken
        team = team.challenge.teams.get(pk=team.pk)
        # An earlier attempt at this last chunk may have died between reserving and storing.
        _release(upload=upload)
        round_ = round_to_submit_to(team, last.at)
        texts = latest_description(team) | stored.description
        return team.submissions.create(
            challenge=team.challenge, round=round_, upload=upload, received_at=last.at, **texts
        )


def latest_description(team: Team) -> dict[str, Any]:
    """What an upload does not say comes from this, so that a declaration of outside data is never lost by oversight."""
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
        submission.save(update_fields=EDITED)
        record(submission.challenge, actor, action, f"{submission}: {reason}" if reason else submission)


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
        entries_changed.send(Submission, challenge=submission.challenge)


def withdraw(submission: Submission, actor: User) -> None:
    with _changing(submission, actor, "withdrew"):
        if submission.withdrawn_at:
            raise Refused("This submission is withdrawn already.")
        submission.withdrawn_at = timezone.now()
        entries_changed.send(Submission, challenge=submission.challenge)


def describe(submission: Submission, actor: User, **texts: str) -> None:
    """Either or both of `method` and `outside_data`."""
    declared = texts.get("outside_data")
    reason = "" if declared is None else f"outside data: {declared or 'none'}"
    with _changing(submission, actor, "described the method", reason):
        now, deadline = timezone.now(), Round.objects.get(pk=submission.round_id or 0).deadline
        if declared is not None and declared.split() != submission.outside_data.split() and now > deadline:
            if submission.outside_data_at_deadline is None:
                submission.declared_before = submission.outside_data
            submission.redeclared_at = now
        for name, text in texts.items():
            setattr(submission, name, text)


def refund(submission: Submission, actor: User) -> None:
    with _changing(submission, actor, "refunded the quota"):
        submission.refunded = True


def disqualify(team: Team, actor: User, reason: str) -> None:
    """An empty reason reinstates the team."""
    challenge, verb = team.challenge, "disqualified" if reason else "reinstated"
    with challenge.locked():
        team.refresh_from_db()
        Team.objects.filter(pk=team.pk).update(disqualified_for=reason)
        record(challenge, actor, f"{verb} a team", f"{team}: {reason}" if reason else team)
        notify(
            team_addresses(challenge, team), f"{challenge}: {team} was {verb}", reason, "team", challenge.slug, team.pk
        )
        entries_changed.send(Submission, challenge=challenge)
