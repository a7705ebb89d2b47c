"""Models whose state changes only along a table of transitions."""

from collections.abc import Mapping
from typing import Any, ClassVar

from django.db import models


class Stateful(models.Model):
    REACHED_FROM: ClassVar[Mapping[str, tuple[str, ...]]]
    """For each state, the states that lead to it."""

    class Meta:
        abstract = True

    def move(self, state: str, only_if: models.Q | None = None, **changes: Any) -> bool:
        """One conditional update, so of two processes that try the same move only one succeeds."""
        rows: Any = type(self)._default_manager.filter(only_if or models.Q(), pk=self.pk)
        moved = bool(rows.filter(state__in=self.REACHED_FROM[state]).update(state=state, **changes))
        if moved:
            self.refresh_from_db(fields=["state", *changes])
        return moved
