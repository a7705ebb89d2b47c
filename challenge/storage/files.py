"""Store files, and read them back."""

import json
import os
import secrets
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, nullcontext
from pathlib import Path, PurePosixPath
from tempfile import NamedTemporaryFile, TemporaryDirectory
from typing import Any

from django.core.files import File
from django.core.files.base import ContentFile
from django.core.files.storage import FileSystemStorage, default_storage

from challenge.storage.models import Discarded
from scoring.errors import InputError
from scoring.files import sha256_of


def store_by_content(folder: str, path: Path) -> str:
    """Returns the stored name, whose stem is the file's SHA-256."""
    stored_name = f"{folder}/{sha256_of(path)}{path.suffix}"
    Discarded.objects.filter(stored_name=stored_name).delete()
    with path.open("rb") as file:
        return default_storage.save(stored_name, File(file))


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
            raise type(error)(str(error).replace(f"{scratch}{os.sep}", "")) from None


@contextmanager
def local_copy(name: str, source: str | File[Any]) -> Iterator[Path]:
    with local_copies({name: source}) as folder:
        yield folder / name


def read_parts(stored_names: Iterable[str]) -> Iterator[bytes]:
    for stored_name in stored_names:
        with default_storage.open(stored_name) as file:
            yield from file.chunks(1 << 20)


@contextmanager
def readable(stored_names: Sequence[str]) -> Iterator[Path]:
    """A file on this machine with their bytes, one after the other."""
    if len(stored_names) == 1 and isinstance(default_storage, FileSystemStorage):
        yield Path(default_storage.path(stored_names[0]))
        return
    with NamedTemporaryFile() as whole:
        whole.writelines(read_parts(stored_names))
        whole.flush()
        yield Path(whole.name)


def stored_names(folder: str) -> Iterator[str]:
    """Of every file in it, at any depth."""
    try:
        folders, files = default_storage.listdir(folder)
    except FileNotFoundError:
        return
    yield from (str(PurePosixPath(folder, name)) for name in files if not name.startswith(".draft-"))
    for name in folders:
        yield from stored_names(str(PurePosixPath(folder, name)))


def plain_file_name(name: str) -> str:
    """The sender's name for a file, without folders or control characters. It never names a stored file."""
    name = name.replace("\\", "/").rpartition("/")[2]
    return "".join(filter(str.isprintable, name)).strip(" .")[-200:] or "predictions"


def own_name(file: File[Any]) -> str:
    """Short enough for any file system, even at four bytes a character."""
    return plain_file_name(str(file.name))[-60:]
