"""Take a request's body in, and note when its last byte came."""

import shutil
import threading
from contextlib import ExitStack
from datetime import datetime
from typing import Any, NamedTuple

from django.core.files.uploadedfile import TemporaryUploadedFile, UploadedFile
from django.core.files.uploadhandler import TemporaryFileUploadHandler
from django.db import connection
from django.http import HttpRequest
from django.utils import timezone

from challenge.refusal import Refused
from challenge.storage.disk import require_room

TUS_VERSION = "1.0.0"
READ_BYTES = 1 << 18
# Uploads take turns to write, so that a page competes for the cores with one of them and not with dozens.
WRITING = threading.Lock()


class Received(NamedTuple):
    file: UploadedFile[Any]
    at: datetime
    whole: bool = True
    """False if the connection ended before the body did."""

    @property
    def size(self) -> int:
        return self.file.size or 0

    def without_first(self, count: int) -> Received:
        """The caller closes the new file."""
        rest = TemporaryUploadedFile(str(self.file.name), None, self.size - count, None)
        self.file.seek(count)
        shutil.copyfileobj(self.file, rest)
        return self._replace(file=rest)


class StampingHandler(TemporaryFileUploadHandler):
    """For forms: each file gets `received_at`."""

    chunk_size = READ_BYTES

    def receive_data_chunk(self, raw_data: bytes, start: int) -> None:
        require_room(len(raw_data))
        with WRITING:
            super().receive_data_chunk(raw_data, start)

    def file_complete(self, file_size: int) -> Any:
        file: Any = super().file_complete(file_size)
        file.received_at = timezone.now()
        return file


def declared_length(request: HttpRequest) -> int | None:
    """None for a chunked body."""
    if "chunked" in request.headers.get("Transfer-Encoding", "").lower():
        return None
    length = request.META.get("CONTENT_LENGTH") or "0"
    return int(length) if str(length).isdecimal() else 0


def receive_body(request: HttpRequest, name: str, most_bytes: int) -> Received:
    """Django reads a chunked body as empty and a dropped one as short, both silently, so bytes are counted here."""
    expected = declared_length(request)
    too_long = Refused(f"The body is longer than the {most_bytes:,} bytes allowed.", 413)
    if expected and expected > most_bytes:
        raise too_long
    if not connection.in_atomic_block:
        # A slow sender must not hold one of the database's few connections.
        connection.close()
    stream = request.META["wsgi.input"] if expected is None else request
    file, size, whole = TemporaryUploadedFile("body", None, 0, None), 0, True
    with ExitStack() as on_failure:
        on_failure.enter_context(file)
        while True:
            try:
                data = stream.read(READ_BYTES)
            except OSError:
                data, whole = b"", False
            if not data:
                break
            size += len(data)
            if size > most_bytes:
                raise too_long
            require_room(len(data))
            with WRITING:
                file.write(data)
        on_failure.pop_all()
    file.name, file.size = name, size
    return Received(file, timezone.now(), whole and expected in (None, size))
