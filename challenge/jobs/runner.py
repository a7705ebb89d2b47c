"""Run one job. Celery workers and the built-in worker both call `run_job`."""

import errno
import logging
import subprocess
import time
import traceback
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress
from datetime import datetime, timedelta
from tempfile import TemporaryDirectory, TemporaryFile
from typing import NamedTuple

import psutil
from django.conf import settings
from django.core.exceptions import ObjectDoesNotExist
from django.db import DatabaseError, connection, transaction
from django.db.models import Q
from django.utils import timezone

from challenge.jobs.models import Job, Lane
from challenge.jobs.tasks import Task, find_task
from challenge.processes import start_child
from challenge.refusal import means_disk_full
from challenge.storage.disk import has_room

logger = logging.getLogger(__name__)

RETRY_SECONDS = 5
LONGEST_WAIT_FOR_DISK_SECONDS = 120
WATCH_SECONDS = 0.03
LOG_BYTES = 20_000


class Outcome(NamedTuple):
    output: str = ""
    failure: str = ""
    worth_retrying: bool = True


NO_ROOM = "the site's disk is full"


def run_job(job: Job) -> None:
    if not claim(job):
        return None
    if not (task := find_task(job.kind)):
        return finish(job, Outcome(failure=f"this release knows no job of the kind {job.kind}"))
    try:
        outcome = _run_with_lease(task, job)
    except OSError as error:
        if not means_disk_full(error):
            raise
        outcome = Outcome(failure=NO_ROOM)
    return finish(job, outcome)


def claim(job: Job) -> bool:
    changes = {"attempts": job.attempts + 1, "due_at": _lease_end(), "started_at": timezone.now()}
    return job.move(Job.State.RUNNING, Q(attempts=job.attempts), **changes)


def finish(job: Job, outcome: Outcome, only_if: Q | None = None) -> None:
    """Record how an attempt ended, unless the job has meanwhile passed to another worker."""
    own, now = Q(attempts=job.attempts) & (only_if or Q()), timezone.now()
    log = f"{job.log}{outcome.output}Attempt {job.attempts}: {outcome.failure or 'done'}.\n"[-3 * LOG_BYTES :]
    task, pause = find_task(job.kind), RETRY_SECONDS * 2 ** (job.attempts - 1)
    with transaction.atomic():
        if not outcome.failure:
            job.move(Job.State.DONE, own, log=log, finished_at=now)
        elif outcome.failure == NO_ROOM and job.lane != Lane.ANALYSES:
            # It waits for as long as it takes, since a round would close without an entry that had failed.
            job.move(
                Job.State.QUEUED, own, log=log, due_at=now + timedelta(0, min(pause, LONGEST_WAIT_FOR_DISK_SECONDS))
            )
        elif task and outcome.worth_retrying and job.attempts < task.most_attempts:
            job.move(Job.State.QUEUED, own, log=log, due_at=now + timedelta(seconds=pause))
        elif job.move(Job.State.FAILED, own, log=log, finished_at=now) and task:
            # What the job was about may be gone, and then there is nothing to mark as failed.
            with suppress(ObjectDoesNotExist):
                task.on_failure(job.argument, outcome.failure)
    facts = {"job": job.pk, "kind": job.kind, "attempt": job.attempts, "state": job.state}
    facts["seconds"] = round((now - (job.started_at or now)).total_seconds(), 2)
    logger.log(
        logging.ERROR if outcome.failure else logging.INFO, "Job %s: %s", job.pk, outcome.failure or "done", extra=facts
    )


def _run_with_lease(task: Task, job: Job) -> Outcome:
    with ThreadPoolExecutor(1) as pool:
        running = pool.submit(_run_in_child, job) if task.isolated else pool.submit(_run_here, task, job)
        while not wait([running], settings.JOB_LEASE_SECONDS / 4).done:
            try:
                Job.objects.filter(pk=job.pk, state=Job.State.RUNNING, attempts=job.attempts).update(
                    due_at=_lease_end()
                )
            except DatabaseError:
                connection.close()
        return running.result()


def _run_here(task: Task, job: Job) -> Outcome:
    try:
        task.run(job.argument)
    except Exception:
        return Outcome(traceback.format_exc(), "an internal error occurred")
    finally:
        connection.close()
    return Outcome()


def _run_in_child(job: Job) -> Outcome:
    with (
        TemporaryDirectory(dir=settings.FILE_UPLOAD_TEMP_DIR) as scratch,
        TemporaryFile(dir=scratch) as output,
        start_child("challenge.jobs.child", job.pk, scratch, stdout=output, stderr=output) as child,
    ):
        excess, failure = _watch(child, job), ""
        if excess:
            child.kill()
        elif child.returncode == errno.ENOSPC:
            failure = NO_ROOM
        elif child.returncode:
            failure = "its process was killed" if child.returncode < 0 else "an internal error occurred"
        output.seek(max(output.seek(0, 2) - LOG_BYTES, 0))
        return Outcome(output.read().decode(errors="replace").replace("\0", ""), excess or failure, not excess)


def _watch(child: subprocess.Popen[bytes], job: Job) -> str:
    """Wait until the child ends or goes past a cap. Returns which cap, if any.

    A resource limit would count address space that libraries reserve and never use, and would
    surface as any error at all.
    """
    end, process = time.monotonic() + settings.JOB_SECONDS, psutil.Process(child.pid)
    while child.poll() is None:
        if time.monotonic() > end:
            return f"it ran past the time limit of {settings.JOB_SECONDS:g} s"
        # The reserve is for scoring and results.
        if job.lane == Lane.ANALYSES and not has_room():
            return NO_ROOM
        with suppress(psutil.NoSuchProcess):
            memory = process.memory_info()
            # Mapped files count as shared; the system can drop their pages at any time.
            if memory.rss - getattr(memory, "shared", 0) > settings.JOB_MEMORY_BYTES:
                return f"it needed more than {settings.JOB_MEMORY_BYTES >> 20:,} MiB of memory"
        time.sleep(WATCH_SECONDS)
    return ""


def _lease_end() -> datetime:
    return timezone.now() + timedelta(seconds=settings.JOB_LEASE_SECONDS)
