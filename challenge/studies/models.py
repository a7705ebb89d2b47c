from django.db import models
from django.urls import reverse
from django.utils import timezone

from challenge.challenges.models import Challenge
from challenge.jobs.work import Work


class StudyWork(Work):
    inputs = models.JSONField(default=dict, help_text="All that the worker needs, so that it never changes under it.")
    notes = models.JSONField(default=list)

    class Meta:
        abstract = True

    def stored_names(self) -> list[str]:
        return [source[1] for key in ("file", "layout") if (source := self.inputs.get(key))]


class Study(StudyWork):
    """A gold standard for one term of a challenge. It is pending until its first tiers have been read or derived."""

    challenge = models.ForeignKey(Challenge, models.PROTECT, related_name="studies")
    name = models.CharField(max_length=50)
    term = models.CharField(max_length=100)
    term_name = models.TextField(blank=True)
    standard = models.CharField(max_length=200, blank=True, help_text="The stored file with every tier so far.")
    plates = models.PositiveSmallIntegerField(default=4)
    controls = models.PositiveSmallIntegerField(default=1)
    expression = models.JSONField(default=list, help_text="The matrices that MEFIT and SPELL use; empty means all.")
    seen_build = models.PositiveBigIntegerField(null=True, help_text="The last build searched for new tiers.")

    class Meta:
        ordering = ["id"]
        constraints = [models.UniqueConstraint("challenge", "name", name="study_names_differ")]

    def __str__(self) -> str:
        return f"the study {self.name}"

    def get_absolute_url(self) -> str:
        return reverse("study", args=[self.challenge.slug, self.pk])

    def stored_names(self) -> list[str]:
        return [*super().stored_names(), self.standard]


class Tier(models.Model):
    """A tier, with the size of the version that it ends. Tiers are only ever added."""

    study = models.ForeignKey(Study, models.PROTECT, related_name="tiers")
    number = models.PositiveSmallIntegerField()
    name = models.TextField()
    source = models.TextField()
    added = models.PositiveIntegerField()
    positives = models.PositiveIntegerField()
    negatives = models.PositiveIntegerField()
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["number"]
        constraints = [models.UniqueConstraint("study", "number", name="tier_numbers_differ")]

    def __str__(self) -> str:
        return self.name


class Analysis(StudyWork):
    class Kind(models.TextChoices):
        METHODS = "methods", "The three methods"
        ENTRIES = "entries", "The entries"
        PETITE = "petite", "Petite frequency"
        GROWTH = "growth", "Growth curves"

    ASSAYS = (Kind.PETITE, Kind.GROWTH)

    study = models.ForeignKey(Study, models.PROTECT, related_name="analyses")
    kind = models.CharField(max_length=20, choices=Kind)
    about = models.TextField(help_text="The uploaded file's name, or the standard's last tier.")
    tables = models.JSONField(default=dict, help_text="Stored names by name.")
    figures = models.JSONField(default=dict, help_text="Stored names by file name.")

    class Meta:
        ordering = ["-id"]

    def __str__(self) -> str:
        return f"{self.get_kind_display()}, {self.about}"

    def stored_names(self) -> list[str]:
        return [*super().stored_names(), *self.tables.values(), *self.figures.values()]
