from django.db import models
from django.utils import timezone

from challenge.states import Stateful


class Queue(models.TextChoices):
    SCORING = "scoring"
    GENERAL = "general"


class Lane(models.TextChoices):
    """Each has threads of its own, so that mail and results never wait behind an analysis."""

    SCORING = "scoring"
    MAIL = "mail"
    RESULTS = "results"
    ANALYSES = "analyses"

    @property
    def queue(self) -> Queue:
        return Queue.SCORING if self == Lane.SCORING else Queue.GENERAL


class Job(Stateful):
    class State(models.TextChoices):
        QUEUED = "queued"
        RUNNING = "running"
        DONE = "done"
        FAILED = "failed"

    ACTIVE = (State.QUEUED, State.RUNNING)
    REACHED_FROM = {
        State.RUNNING: (State.QUEUED,),
        State.QUEUED: (State.RUNNING,),
        State.DONE: (State.RUNNING,),
        State.FAILED: (State.RUNNING,),
    }

    kind = models.CharField(max_length=200, help_text="The name of its task.")
    argument = models.JSONField()
    label = models.CharField(max_length=200)
    scope = models.CharField(max_length=100, blank=True, db_index=True, help_text="Who may read the log.")
    queue = models.CharField(max_length=20, choices=Queue)
    lane = models.CharField(max_length=20, choices=Lane)
    owner = models.CharField(max_length=100, blank=True, help_text="Whose turn it takes within its scope.")
    state = models.CharField(max_length=20, choices=State, default=State.QUEUED)
    attempts = models.PositiveSmallIntegerField(default=0)
    created_at = models.DateTimeField(default=timezone.now)
    due_at = models.DateTimeField(default=timezone.now, help_text="When to start; once running, the lease's end.")
    started_at = models.DateTimeField(null=True)
    finished_at = models.DateTimeField(null=True)
    log = models.TextField(blank=True)

    class Meta:
        ordering = ["-id"]
        indexes = [
            models.Index(fields=["state", "due_at"]),
            models.Index(fields=["lane", "started_at"], name="jobs_by_lane_and_start"),
        ]

    def __str__(self) -> str:
        return self.label


class Pulse(models.Model):
    """When a machine last showed that it serves a queue, or sweeps."""

    duty = models.CharField(max_length=20)
    host = models.CharField(max_length=255)
    seen_at = models.DateTimeField()

    class Meta:
        constraints = [models.UniqueConstraint("duty", "host", name="one_pulse_per_duty_and_host")]

    def __str__(self) -> str:
        return f"{self.duty} on {self.host}"
