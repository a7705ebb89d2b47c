"""Store an upload chunk by chunk, and read it back."""

import secrets
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager
from datetime import timedelta
from pathlib import Path
from typing import Any

from django.core.files import File
from django.core.files.storage import default_storage
from django.db import transaction
from django.db.models import F, QuerySet
from django.utils import timezone

from challenge.jobs.tasks import carrying_on
from challenge.refusal import Refused
from challenge.storage.files import read_parts, readable
from challenge.uploads.models import Upload

UNFINISHED_LIFE = timedelta(days=1)


class Overtaken(Refused):
    def __init__(self) -> None:
        super().__init__("Another request has written to this upload. Ask for its offset, and go on from there.")


def append(upload: Upload, chunk: File[Any], then: Callable[[], None] = lambda: None) -> None:
    """Store a chunk at the upload's offset. `then` runs in the transaction that moves the offset."""
    start, end, now = upload.offset, upload.offset + chunk.size, timezone.now()
    stored_name = default_storage.save(f"uploads/{upload.pk}/{start:012}-{secrets.token_hex(4)}", chunk)
    try:
        with transaction.atomic():
            if not Upload.objects.filter(pk=upload.pk, offset=start).update(offset=end, touched_at=now):
                raise Overtaken
            upload.chunks.create(offset=start, stored_name=stored_name)
            then()
    except Refused:
        # After any other error the commit may have gone through, so the chunk has to stay.
        default_storage.delete(stored_name)
        raise
    upload.offset, upload.touched_at = end, now


def read_upload(upload: Upload) -> Iterator[bytes]:
    return read_parts(_chunk_names(upload))


def local_file(upload: Upload) -> AbstractContextManager[Path]:
    return readable(_chunk_names(upload))


def _chunk_names(upload: Upload) -> list[str]:
    return list(upload.chunks.values_list("stored_name", flat=True))


def unfinished() -> QuerySet[Upload]:
    return Upload.objects.filter(offset__lt=F("length"), submission=None)


@transaction.atomic
def discard(upload: Upload) -> None:
    """Does nothing to an upload that has become a submission."""
    # Waits for a chunk that is being added, and keeps the next from being added.
    list(Upload.objects.filter(pk=upload.pk).select_for_update())
    unfinished().filter(pk=upload.pk).delete()


def expire_unfinished() -> None:
    for upload in unfinished().filter(touched_at__lt=timezone.now() - UNFINISHED_LIFE):
        with carrying_on(f"Discarding upload {upload.pk}"):
            discard(upload)
