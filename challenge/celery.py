"""Celery only wakes workers. The jobs table is the record of what is to be done."""

from celery import Celery, signals
from django.conf import settings

app = Celery("funcarena", broker=settings.REDIS_URL)
app.conf.update(
    task_ignore_result=True,
    task_acks_late=True,
    worker_prefetch_multiplier=1,
    broker_connection_retry_on_startup=True,
    broker_connection_max_retries=None,
    # A request must not wait for a broker that is down: the sweep wakes the job later.
    task_publish_retry=False,
    broker_transport_options={"socket_connect_timeout": 2, "socket_timeout": 5, "max_retries": 0},
)


@signals.setup_logging.connect
def keep_the_site_logging(**options: object) -> None:
    """With a receiver for this signal, Celery leaves the log format and standard output alone."""


@app.task(name="run_job")
def run_job_task(job_id: int) -> None:
    from challenge.jobs.runner import run_job

    run_job(job_id)
