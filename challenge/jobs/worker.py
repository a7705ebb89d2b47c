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

from challenge.home import remove_leftovers
from challenge.jobs.models import Job, Lane
from challenge.jobs.pulse import SWEEP, beat
from challenge.jobs.runner import Outcome, finish, run_job
from challenge.jobs.tasks import carrying_on
from challenge.jobs.turns import next_job

logger = logging.getLogger(__name__)

POLL_SECONDS = 0.2
# With a broker, polling only finds retries and what the broker lost.
POLL_SECONDS_WITH_BROKER = 2
SWEEP_SECONDS = 2
TIDY_SECONDS = 600
SLOTS = {lane: threading.Semaphore(settings.JOBS_AT_ONCE) for lane in Lane.values}
STOPPING = threading.Event()
THREADS: list[threading.Thread] = []


def start_sweeping() -> None:
    """A thread and not a Celery schedule, so that it also works while the broker is down."""
    _keep_running(sweep, SWEEP_SECONDS)


def start_tidying() -> None:
    """Every machine has a data folder of its own."""
    _keep_running(partial(remove_leftovers, settings.HOME, settings.JOB_SECONDS), TIDY_SECONDS)


def lanes_of(queues: list[str]) -> list[str]:
    return [lane.value for lane in Lane if lane.queue in queues]


def start_polling(queues: list[str]) -> None:
    _keep_running(partial(beat, queues), settings.JOB_LEASE_SECONDS / 4)
    for lane in lanes_of(queues) * settings.JOBS_AT_ONCE:
        _keep_running(partial(empty_lane, lane), POLL_SECONDS_WITH_BROKER if settings.REDIS_URL else POLL_SECONDS)


def stop_loops() -> None:
    """Take no more jobs, and return once those under way have ended."""
    STOPPING.set()
    for thread in THREADS:
        thread.join()


def sweep() -> None:
    """Take back the jobs of dead workers, and do what the clock calls for."""
    now = timezone.now()
    for job in Job.objects.filter(state=Job.State.RUNNING, due_at__lt=now):
        with carrying_on(f"Taking back job {job.pk}"):
            finish(job, Outcome(failure="its worker stopped"), only_if=Q(due_at__lt=now))
    for path in settings.PERIODIC_WORK:
        with carrying_on(path):
            import_string(path)()
    beat([SWEEP])


def empty_lane(lane: str) -> None:
    """Run a lane's jobs, unless enough threads are doing that already."""
    if not SLOTS[lane].acquire(blocking=False):
        return
    try:
        while not STOPPING.is_set() and (job := next_job(lane)):
            run_job(job)
    finally:
        SLOTS[lane].release()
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
