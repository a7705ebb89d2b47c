"""The health page and the metrics. Both read the database, so every web process gives the same answer."""

from collections.abc import Iterator
from datetime import timedelta

from django.conf import settings
from django.contrib.auth.decorators import login_not_required
from django.db import DatabaseError
from django.db.models import Count, F, Min, Q, Sum
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.utils import timezone
from django.utils.crypto import constant_time_compare
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, HistogramMetricFamily, Metric
from prometheus_client.registry import Collector

from challenge.jobs.models import Job, Queue
from challenge.jobs.pulse import machines_on_duty
from challenge.storage.disk import free_bytes, has_room

BUCKET_SECONDS = (1, 2, 5, 10, 30, 60, 300, 1800)


@login_not_required
def health(request: HttpRequest) -> HttpResponse:
    try:
        parts = {"database": True} | {duty: machines > 0 for duty, machines in machines_on_duty().items()}
    except DatabaseError:
        parts = {"database": False}
    parts["disk"] = has_room()
    well = all(parts.values())
    return JsonResponse({"status": "ok" if well else "failing", **parts}, status=200 if well else 503)


@login_not_required
def metrics(request: HttpRequest) -> HttpResponse:
    sent = request.headers.get("Authorization", "")
    if not settings.METRICS_TOKEN or not constant_time_compare(sent, f"Bearer {settings.METRICS_TOKEN}"):
        raise Http404
    return HttpResponse(generate_latest(JobMetrics()), CONTENT_TYPE_LATEST)


class JobMetrics(Collector):
    def collect(self) -> Iterator[Metric]:
        waiting = GaugeMetricFamily("funcarena_jobs_waiting", "Jobs that no worker has taken.", labels=["queue"])
        age = GaugeMetricFamily(
            "funcarena_queue_age_seconds", "How long the oldest of them has waited.", labels=["queue"]
        )
        failures = CounterMetricFamily("funcarena_job_failures", "Jobs whose last attempt failed.", labels=["queue"])
        times = HistogramMetricFamily("funcarena_job_seconds", "How long finished jobs took.", labels=["queue"])
        machines = GaugeMetricFamily("funcarena_machines", "Machines that are alive, by duty.", labels=["duty"])
        queued, done = Q(state=Job.State.QUEUED), Q(state=Job.State.DONE)
        buckets = {
            str(most): Count("pk", filter=done & Q(finished_at__lte=F("started_at") + timedelta(seconds=most)))
            for most in BUCKET_SECONDS
        } | {"+Inf": Count("pk", filter=done)}
        for queue in Queue.values:
            found = Job.objects.filter(queue=queue).aggregate(
                waiting=Count("pk", filter=queued),
                oldest=Min("created_at", filter=queued, default=timezone.now()),
                failed=Count("pk", filter=Q(state=Job.State.FAILED)),
                time=Sum(F("finished_at") - F("started_at"), filter=done, default=timedelta()),
                **buckets,
            )
            waiting.add_metric([queue], found["waiting"])
            age.add_metric([queue], (timezone.now() - found["oldest"]).total_seconds() * bool(found["waiting"]))
            failures.add_metric([queue], found["failed"])
            times.add_metric([queue], [(most, found[most]) for most in buckets], found["time"].total_seconds())
        for duty, count in machines_on_duty().items():
            machines.add_metric([duty], count)
        disk = GaugeMetricFamily(
            "funcarena_disk_free_bytes", "Free space in the web server's data folder.", free_bytes()
        )
        yield from (waiting, age, failures, times, machines, disk)
