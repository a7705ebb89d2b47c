"""The loops that keep jobs moving: the sweep, and workers that look for jobs."""

import logging
import threading
from collections.abc import Callable
from functools import partial

from django.conf import settings
from django.db import connection
from django.db.models import Q
from django.utils import timezone
from django.utils.module_loading import import_string

from challenge.jobs.models import Job, Queue
from challenge.jobs.pulse import SWEEP, beat
from challenge.jobs.runner import Outcome, finish, run_job

logger = logging.getLogger(__name__)

POLL_SECONDS = 0.2
# With a broker, polling only finds retries and what the broker lost.
POLL_SECONDS_WITH_BROKER = 2
SWEEP_SECONDS = 2
SLOTS = {queue: threading.Semaphore(settings.JOBS_AT_ONCE) for queue in Queue.values}
STOPPING = threading.Event()
THREADS: list[threading.Thread] = []


def start_sweeping() -> None:
    """A thread and not a Celery schedule, so that it also works while the broker is down."""
    _keep_running(sweep, SWEEP_SECONDS)


def start_polling(queues: list[str]) -> None:
    _keep_running(partial(beat, queues), settings.JOB_LEASE_SECONDS / 4)
    for queue in queues * settings.JOBS_AT_ONCE:
        _keep_running(partial(empty_queue, queue), POLL_SECONDS_WITH_BROKER if settings.REDIS_URL else POLL_SECONDS)


def stop_loops() -> None:
    """Take no more jobs, and return once those under way have ended."""
    STOPPING.set()
    for thread in THREADS:
        thread.join()


def sweep() -> None:
    """Take back the jobs of dead workers, and do what the clock calls for."""
    now = timezone.now()
    for job in Job.objects.filter(state=Job.State.RUNNING, due_at__lt=now):
        finish(job, Outcome(failure="its worker stopped"), only_if=Q(due_at__lt=now))
    for path in settings.PERIODIC_WORK:
        import_string(path)()
    beat([SWEEP])


def empty_queue(queue: str) -> None:
    """Run a queue's jobs, the oldest first, unless enough threads are doing that already."""
    if not SLOTS[queue].acquire(blocking=False):
        return
    try:
        waiting = Job.objects.filter(queue=queue, state=Job.State.QUEUED).order_by("id")
        while not STOPPING.is_set() and (job := waiting.filter(due_at__lte=timezone.now()).first()):
            run_job(job)
    finally:
        SLOTS[queue].release()
        # Worker threads are long-lived, and a connection that the server dropped would stay broken.
        connection.close()


def _keep_running(work: Callable[[], None], pause: float) -> None:
    def loop() -> None:
        while not STOPPING.is_set():
            try:
                work()
            except Exception:
                logger.exception("Background work failed, and will be tried again")
                connection.close()
                STOPPING.wait(SWEEP_SECONDS)
            STOPPING.wait(pause)

    THREADS.append(threading.Thread(target=loop, daemon=True))
    THREADS[-1].start()
