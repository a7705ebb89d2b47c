"""A build is stored as an immutable archive named by its content, and unpacked into a cache to be read."""

import os
import shutil
import zipfile
from collections.abc import Iterable
from functools import lru_cache
from pathlib import Path
from tempfile import TemporaryDirectory

from django.conf import settings
from django.core.files.storage import default_storage

from challenge.challenges.models import Challenge
from challenge.storage.files import store_by_content
from scoring.built.private import BuiltChallenge
from scoring.files import whole_or_nothing


def pack(root: Path, folders: Iterable[str], kind: str) -> str:
    """Store folders of `root` as one zip archive, the same for the same content. Returns its stored name."""
    files = sorted(path for folder in folders for path in (root / folder).rglob("*") if path.is_file())
    with TemporaryDirectory() as scratch:
        target = Path(scratch, "archive.zip")
        with zipfile.ZipFile(target, "w") as archive:
            for path in files:
                member = zipfile.ZipInfo(path.relative_to(root).as_posix())
                member.external_attr = 0o644 << 16
                archive.writestr(member, path.read_bytes(), zipfile.ZIP_DEFLATED, 4)
        return store_by_content(kind, target)


def open_built(challenge: Challenge) -> BuiltChallenge:
    """Shared between callers: to change it, work on `copy_built`."""
    assert challenge.build is not None
    return _open(unpacked(challenge.build.archive))


def copy_built(challenge: Challenge, target: Path) -> BuiltChallenge:
    return BuiltChallenge(shutil.copytree(open_built(challenge).path, target))


@lru_cache(8)
def _open(folder: Path) -> BuiltChallenge:
    return BuiltChallenge(folder)


def unpacked(archive: str) -> Path:
    folder: Path = settings.HOME / "cache" / Path(archive).stem
    try:
        # Its time says when it was last read. One that nobody reads is removed.
        os.utime(folder)
    except FileNotFoundError:
        try:
            with (
                whole_or_nothing(folder) as draft,
                default_storage.open(archive) as file,
                zipfile.ZipFile(file) as zip_,
            ):
                zip_.extractall(draft)
        except OSError:
            # Another process may have finished the same work first.
            if not folder.exists():
                raise
    return folder
