"""Stored files in a folder."""

import os
import shutil
from pathlib import Path
from typing import Any

from django.core.files import File
from django.core.files.storage import FileSystemStorage

from scoring.files import whole_or_nothing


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

    def stream(self, name: str, start: int) -> File[Any]:
        """From that byte on."""
        file = self.open(name)
        file.seek(start)
        return file


def _sync(path: Path) -> None:
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
