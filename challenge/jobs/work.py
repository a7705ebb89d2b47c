"""What a job makes: a build, a report, a study, an analysis or an export."""

from typing import Any, Self

from django.db import models
from django.utils import timezone

from challenge.states import Stateful
from challenge.storage.models import HoldsFiles


class Work(Stateful, HoldsFiles):
    """It is pending until a worker finishes it, or says why it could not."""

    class State(models.TextChoices):
        PENDING = "pending"
        DONE = "done"
        FAILED = "failed"

    REACHED_FROM = {State.DONE: (State.PENDING,), State.FAILED: (State.PENDING,), State.PENDING: (State.FAILED,)}

    state = models.CharField(max_length=20, choices=State, default=State.PENDING)
    problem = models.TextField(blank=True)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        abstract = True

    @property
    def pending(self) -> bool:
        return self.state == self.State.PENDING

    @classmethod
    def waiting(cls, pk: int) -> Self | None:
        """None if it has ended or was deleted, and its job has nothing to do."""
        return cls._default_manager.filter(pk=pk, state=cls.State.PENDING).first()

    @classmethod
    def fail(cls, pk: int, cause: str, **changes: Any) -> None:
        if work := cls.waiting(pk):
            work.move(cls.State.FAILED, problem=cause, **changes)
