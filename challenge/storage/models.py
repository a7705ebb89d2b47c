from collections.abc import Iterable
from datetime import timedelta
from typing import ClassVar

from django.db import models

# Time for a backup or a job that has read a row to read its files too.
GRACE = timedelta(minutes=10)


class Discarded(models.Model):
    """A file that is to go. The row shares a transaction with what discarded it, which a file cannot."""

    stored_name = models.CharField(max_length=300, db_index=True)
    due_at = models.DateTimeField(db_index=True)

    def __str__(self) -> str:
        return self.stored_name


class HoldsFiles(models.Model):
    """Deleting such a row, in any way, discards its files."""

    SHARES_FILES: ClassVar[bool] = False
    """Whether another row may name the same file, which then stays."""
    FILES_LINGER: ClassVar[timedelta] = GRACE

    class Meta:
        abstract = True

    def stored_names(self) -> Iterable[str]:
        raise NotImplementedError
