import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from pathlib import PurePath

from django.db import models, transaction
from django.urls import reverse
from django.utils import timezone

from challenge.jobs.work import Work
from scoring.measures.names import WINS


def new_salt() -> str:
    return secrets.token_hex(16)


class Existing(models.Manager["Challenge"]):
    def get_queryset(self) -> models.QuerySet[Challenge]:
        return super().get_queryset().filter(deleted_at=None)


class Challenge(models.Model):
    class Visibility(models.TextChoices):
        DRAFT = "draft"
        PUBLIC = "public"
        INVITATION = "invitation", "By invitation"

    slug = models.SlugField(unique=True)
    title = models.CharField(max_length=200)
    summary = models.TextField(blank=True)
    time_zone = models.CharField(max_length=64, default="UTC")
    visibility = models.CharField(max_length=20, choices=Visibility, default=Visibility.DRAFT)
    simulated = models.BooleanField(default=False)
    build = models.ForeignKey("Build", models.PROTECT, null=True, related_name="+")
    salt = models.CharField(max_length=32, default=new_salt)
    revealed_at = models.DateTimeField(null=True)
    deleted_at = models.DateTimeField(null=True, help_text="An empty row stays, since the audit log refers to it.")
    dismissed_standards = models.JSONField(default=list, help_text="Those of the build whose studies were deleted.")

    objects = Existing()

    class Meta:
        ordering = ["-id"]
        constraints = [
            models.CheckConstraint(
                name="published_challenge_is_built",
                condition=models.Q(visibility="draft") | models.Q(build__isnull=False),
            )
        ]

    def __str__(self) -> str:
        return self.title

    def get_absolute_url(self) -> str:
        return reverse("challenge", args=[self.slug])

    @property
    def published(self) -> bool:
        return self.visibility != self.Visibility.DRAFT

    @property
    def rank_by(self) -> str:
        return str(self.build.facts["rank_by"]) if self.build else WINS

    @property
    def has_live_slice(self) -> bool:
        return self.sets.filter(kind=TruthSet.Kind.LIVE).exists()

    @property
    def has_revealed(self) -> bool:
        """Whether any hidden result is out, after which nothing more can be submitted."""
        return self.revealed_at is not None or self.sets.exclude(revealed_at=None).exists()

    @property
    def is_building(self) -> bool:
        return self.builds.filter(state=Build.State.PENDING).exists()

    @property
    def job_scope(self) -> str:
        return f"challenge {self.pk}"

    @contextmanager
    def locked(self) -> Iterator[None]:
        """A transaction in which nobody else changes this challenge, its rounds, teams or submissions."""
        with transaction.atomic():
            self.refresh_from_db(from_queryset=Challenge.objects.select_for_update(no_key=True))
            yield


class Build(Work):
    """One run of the builder: from sources, or adding a snapshot to the current build, or removing one."""

    SHARES_FILES = True
    challenge = models.ForeignKey(Challenge, models.PROTECT, related_name="builds")
    sources = models.JSONField(default=dict, help_text="Stored names by file name.")
    snapshot = models.JSONField(null=True, help_text="The keys of one [[prospective]] table.")
    removes = models.CharField(max_length=50, blank=True, help_text="The name of a prospective set.")
    questioned = models.BooleanField(default=False, help_text="It failed only because its snapshot looks older.")
    step = models.TextField(blank=True)
    archive = models.CharField(max_length=200, blank=True)
    release = models.CharField(max_length=200, blank=True)
    facts = models.JSONField(default=dict, help_text="What the release itself tells.")
    review = models.JSONField(default=dict, help_text="For organizers only: it holds real names.")

    class Meta:
        ordering = ["-id"]
        constraints = [
            models.UniqueConstraint("challenge", condition=models.Q(state="pending"), name="one_build_at_a_time")
        ]

    def __str__(self) -> str:
        if self.removes:
            return f"deletion of the snapshot {self.removes}"
        return f"snapshot {self.snapshot_name}" if self.snapshot else f"build {self.pk}"

    def get_absolute_url(self) -> str:
        return reverse("build", args=[self.challenge.slug, self.pk])

    def stored_names(self) -> list[str]:
        return [*self.sources.values(), self.archive, self.release]

    @property
    def can_be_repeated(self) -> bool:
        """Whether it was made from uploaded sources, and the release may still change."""
        return bool(self.sources) and not self.snapshot and not self.challenge.published

    @property
    def message(self) -> str:
        return self.step if self.pending else self.problem

    @property
    def snapshot_name(self) -> str:
        return str(self.snapshot["name"]) if self.snapshot else ""

    @property
    def release_sha256(self) -> str:
        return PurePath(self.release).stem


class TruthSet(models.Model):
    """An evaluation set of the current build. Its content stays in the build's archive."""

    class Kind(models.TextChoices):
        HELD_OUT = "held-out"
        LIVE = "live"
        PROSPECTIVE = "prospective"
        TRAINING = "training"

    challenge = models.ForeignKey(Challenge, models.PROTECT, related_name="sets")
    name = models.CharField(max_length=50)
    kind = models.CharField(max_length=20, choices=Kind)
    blind = models.BooleanField(default=False)
    digest = models.CharField(max_length=64, help_text="Keys results. Unsalted, so never shown.")
    truth_hash = models.CharField(max_length=64, blank=True)
    revealed_at = models.DateTimeField(null=True)
    announced = models.BooleanField(default=False, help_text="Teams were told that its results are out.")

    class Meta:
        ordering = ["kind", "id"]
        constraints = [models.UniqueConstraint("challenge", "name", name="set_names_differ")]

    def __str__(self) -> str:
        return self.name


class Round(models.Model):
    class Stage(models.TextChoices):
        UPCOMING = "upcoming"
        OPEN = "open"
        JUDGING = "judging", "Closed, being scored"
        FINISHED = "finished", "Results out"

    challenge = models.ForeignKey(Challenge, models.PROTECT, related_name="rounds")
    number = models.PositiveSmallIntegerField()
    opens_at = models.DateTimeField()
    deadline = models.DateTimeField()
    daily_quota = models.PositiveSmallIntegerField(default=3)
    total_quota = models.PositiveSmallIntegerField(default=20)
    live_board = models.BooleanField(default=False)
    results_shown_at = models.DateTimeField(null=True)

    class Meta:
        ordering = ["number"]
        constraints = [
            models.UniqueConstraint("challenge", "number", name="round_numbers_differ"),
            models.CheckConstraint(name="round_opens_first", condition=models.Q(opens_at__lt=models.F("deadline"))),
        ]

    def __str__(self) -> str:
        return f"Round {self.number}"

    def get_absolute_url(self) -> str:
        return reverse("round", args=[self.challenge.slug, self.number])

    def is_open_at(self, moment: datetime) -> bool:
        return self.opens_at <= moment <= self.deadline

    @property
    def stage(self) -> Stage:
        now = timezone.now()
        if now <= self.deadline:
            return self.Stage.OPEN if self.is_open_at(now) else self.Stage.UPCOMING
        return self.Stage.FINISHED if self.results_shown_at else self.Stage.JUDGING


class Rules(models.Model):
    """One version of a challenge's rules. A change adds a version."""

    challenge = models.ForeignKey(Challenge, models.PROTECT, related_name="rules")
    version = models.PositiveSmallIntegerField()
    text = models.TextField()
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        get_latest_by = "version"
        constraints = [models.UniqueConstraint("challenge", "version", name="rule_versions_differ")]

    def __str__(self) -> str:
        return f"version {self.version}"


class Page(models.Model):
    challenge = models.ForeignKey(Challenge, models.PROTECT, related_name="pages")
    title = models.CharField(max_length=100)
    text = models.TextField()

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return self.title

    def get_absolute_url(self) -> str:
        return reverse("page", args=[self.challenge.slug, self.pk])


class Announcement(models.Model):
    challenge = models.ForeignKey(Challenge, models.PROTECT, related_name="announcements")
    title = models.CharField(max_length=100)
    text = models.TextField()
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["-id"]

    def __str__(self) -> str:
        return self.title
