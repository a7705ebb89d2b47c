"""Celery only wakes workers. The jobs table is the record of what is to be done."""

from celery import Celery
from django.conf import settings

# Celery's fix-up for Django would put the working directory, which may hold anything, on the import path.
app = Celery("funcarena", broker=settings.REDIS_URL, fixups=[])
app.conf.update(
    task_ignore_result=True,
    # Otherwise a worker that loses its connection in mid-task may never take a message again.
    worker_enable_prefetch_count_reduction=False,
    worker_cancel_long_running_tasks_on_connection_loss=False,
    worker_enable_remote_control=False,
    broker_connection_retry_on_startup=True,
    broker_connection_max_retries=None,
    # A request must not wait for a broker that is down: workers also look for jobs by themselves.
    task_publish_retry=False,
    broker_transport_options={"socket_connect_timeout": 2, "socket_timeout": 5, "max_retries": 0},
)
