"""What a Celery worker does when it is woken, and when it is told to stop."""

from celery import signals

from challenge.jobs import worker
from challenge.jobs.broker import app

__all__ = ["app"]


@signals.setup_logging.connect
def keep_the_site_logging(**options: object) -> None:
    """With a receiver for this signal, Celery leaves the log format and standard output alone."""


@signals.worker_shutting_down.connect
def take_no_more_jobs(**options: object) -> None:
    worker.STOPPING.set()


@signals.worker_shutdown.connect
def wait_for_jobs(**options: object) -> None:
    worker.stop_loops()


@app.task(name="work")
def work(lane: str) -> None:
    if lane in worker.SLOTS:
        worker.empty_lane(lane)
