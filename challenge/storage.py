"""Stored files: uploads, builds, results and exports."""

import json
import os
import secrets
import shutil
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, nullcontext
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from django.core.files import File
from django.core.files.base import ContentFile
from django.core.files.storage import FileSystemStorage, default_storage

from challenge.uploads.services import plain_file_name
from scoring.errors import InputError
from scoring.files import sha256_of, whole_or_nothing


class DurableStorage(FileSystemStorage):
    """A saved file is whole and on disk, or absent. Django's own may leave half of one after a crash."""

    def get_available_name(self, name: str, max_length: int | None = None) -> str:
        # Names are random or a hash of the content, so a second writer has the same bytes.
        return name

    def _save(self, name: str, content: File[Any]) -> str:
        target = Path(self.path(name))
        with whole_or_nothing(target) as draft:
            if hasattr(content, "temporary_file_path"):
                content.flush()
                shutil.move(content.temporary_file_path(), draft)
            else:
                with draft.open("wb") as file:
                    file.writelines(content.chunks(1 << 20))
            _sync(draft)
        _sync(target.parent)
        return name


def store_by_content(folder: str, path: Path) -> str:
    """Returns the stored name, whose stem is the file's SHA-256."""
    with path.open("rb") as file:
        return default_storage.save(f"{folder}/{sha256_of(path)}{path.suffix}", File(file))


def store_anew(folder: str, file: File[Any], ending: str = "") -> str:
    """Returns the stored name, which is random."""
    return default_storage.save(f"{folder}/{secrets.token_hex(16)}{ending}", file)


def store_json(folder: str, value: object) -> str:
    return store_anew(folder, ContentFile(json.dumps(value, allow_nan=False).encode()), ".json")


def load_json(stored_name: str) -> Any:
    with default_storage.open(stored_name) as file:
        return json.load(file)


@contextmanager
def local_copies(files: Mapping[str, str | File[Any]]) -> Iterator[Path]:
    """Yield a scratch folder that holds each stored or uploaded file under its sender's name for it.

    An InputError from the block loses the folder's path, which means nothing to the sender.
    """
    with TemporaryDirectory() as scratch:
        for name, source in files.items():
            opened = default_storage.open(source) if isinstance(source, str) else nullcontext(source)
            with opened as file, Path(scratch, name).open("wb") as copy:
                copy.writelines(file.chunks(1 << 20))
        try:
            yield Path(scratch)
        except InputError as error:
            raise InputError(str(error).replace(f"{scratch}{os.sep}", "")) from None


@contextmanager
def local_copy(name: str, source: str | File[Any]) -> Iterator[Path]:
    with local_copies({name: source}) as folder:
        yield folder / name


def own_name(file: File[Any]) -> str:
    """Short enough for any file system, even at four bytes a character."""
    return plain_file_name(str(file.name))[-60:]


def _sync(path: Path) -> None:
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
