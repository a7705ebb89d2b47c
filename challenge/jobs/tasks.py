"""Declare a kind of job, and queue one."""

import logging
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from importlib import import_module
from typing import Any

from django.conf import settings
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone
lazy from kombu.exceptions import OperationalError

from challenge.jobs.models import Job, Lane
lazy from challenge.jobs.broker import app

logger = logging.getLogger(__name__)

# Each attempt to reach a broker that hangs holds a request up, so after a failure none is made for a while.
QUIET_SECONDS = 30
_quiet_until = 0.0


@dataclass(frozen=True)
class Task:
    """A function of one JSON argument. It may run twice, so a second run must be harmless."""

    kind: str
    """Stored with each job, so it never changes without a migration."""
    run: Callable[[Any], None]
    lane: Lane = Lane.ANALYSES
    on_failure: Callable[[Any, str], None] = lambda argument, cause: None
    """Called with the cause once the last attempt has failed."""
    isolated: bool = True
    """Whether it needs a process of its own, with caps on memory and time."""
    most_attempts: int = 3

    def jobs(self) -> QuerySet[Job]:
        return Job.objects.filter(kind=self.kind)

    def enqueue(self, argument: Any, label: str, scope: str = "", owner: str = "") -> None:
        """The job is part of the caller's transaction. An equal job that has not started serves for both."""
        # The update locks that job's row, so no worker starts it before the caller has committed.
        if self.jobs().filter(state=Job.State.QUEUED, attempts=0, argument=argument).update(due_at=timezone.now()):
            return
        place = {"scope": scope, "owner": owner[:100], "lane": self.lane, "queue": self.lane.queue}
        Job.objects.create(kind=self.kind, argument=argument, label=label[:200], **place)
        transaction.on_commit(partial(wake, self.lane))


TASKS: dict[str, Task] = {}


def task(kind: str, **options: Any) -> Callable[[Callable[[Any], None]], Task]:
    """Its module must be among the setting JOB_MODULES."""
    return lambda run: TASKS.setdefault(kind, Task(kind, run, **options))


def find_task(kind: str) -> Task | None:
    for module in settings.JOB_MODULES:
        import_module(module)
    return TASKS.get(kind)


@contextmanager
def carrying_on(step: str) -> Iterator[None]:
    """For the sweep, where one step or row that always fails must not hold up the others."""
    try:
        yield
    except Exception:
        logger.exception("%s failed, and will be tried again", step)


def wake(lane: Lane) -> None:
    """Tell the Celery workers, if there are any, to look at a lane. A lost or repeated message does no harm."""
    global _quiet_until
    if not settings.REDIS_URL or time.monotonic() < _quiet_until:
        return
    try:
        app.send_task("work", (lane.value,), queue=lane.queue.value, ignore_result=True)
    except OperationalError as error:
        _quiet_until = time.monotonic() + QUIET_SECONDS
        logger.warning("The broker is out of reach, so workers find their jobs a little later: %s", error)
