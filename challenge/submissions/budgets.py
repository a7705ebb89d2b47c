"""Bound the bytes that one person or one challenge can make the site keep."""

from datetime import timedelta

from django.conf import settings
from django.db import transaction
from django.db.models import QuerySet, Sum
from django.template.defaultfilters import filesizeformat
from django.utils import timezone

from challenge.refusal import Refused
from challenge.storage.disk import require_room
from challenge.submissions.models import Submission
from challenge.uploads.models import Upload

REFUSED_LIFE = timedelta(days=3)


def make_room(upload: Upload, size: int) -> None:
    """For that many more bytes of an upload. Refused files give way first."""
    assert upload.team is not None
    # A finished round's files stay for good, and must not keep anyone from the next challenge.
    own = Upload.objects.filter(sender=upload.sender_id, submission__round__results_shown_at=None)
    if not _fits(own, size, settings.PERSON_BYTES):
        raise Refused(
            f"This file would take your uploads past {filesizeformat(settings.PERSON_BYTES)}, not counting rounds "
            "that have ended. Cancel an unfinished upload, or compress the file.",
            413,
        )
    if not _fits(Upload.objects.filter(team__challenge=upload.team.challenge_id), size, settings.CHALLENGE_BYTES):
        raise Refused(
            f"This file would take the challenge's uploads past {filesizeformat(settings.CHALLENGE_BYTES)}. "
            "Compress it, or tell the organizers.",
            413,
        )
    require_room(size)


def drop_old_refusals() -> None:
    for upload in _refused(Upload.objects.filter(touched_at__lt=timezone.now() - REFUSED_LIFE)):
        _drop(upload)


def _fits(uploads: QuerySet[Upload], size: int, budget: int) -> bool:
    excess: int = uploads.filter(dropped=False).aggregate(kept=Sum("offset", default=0))["kept"] + size - budget
    for upload in _refused(uploads) if excess > 0 and size <= budget else ():
        _drop(upload)
        if (excess := excess - upload.offset) <= 0:
            break
    return excess <= 0


def _refused(uploads: QuerySet[Upload]) -> QuerySet[Upload]:
    """Not those that failed, which an organizer can rescore."""
    return uploads.filter(dropped=False, submission__state=Submission.State.REFUSED).order_by("touched_at")


@transaction.atomic
def _drop(upload: Upload) -> None:
    Upload.objects.filter(pk=upload.pk).update(dropped=True)
    upload.chunks.all().delete()
