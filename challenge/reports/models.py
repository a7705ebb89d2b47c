from django.conf import settings
from django.db import models
from django.utils import timezone

from challenge.challenges.models import Challenge
from challenge.jobs.work import Work
from challenge.storage.models import HoldsFiles


class StoredDocument(Work):
    """A folder of figures and tables."""

    SHARES_FILES = True

    archive = models.CharField(max_length=200, blank=True)

    class Meta:
        abstract = True

    def stored_names(self) -> list[str]:
        return [self.archive]


class Reports(models.Manager["Report"]):
    def current(self) -> Report | None:
        """The latest that is finished."""
        return self.filter(state=Work.State.DONE).first()


class Report(StoredDocument):
    challenge = models.ForeignKey(Challenge, models.PROTECT, related_name="reports")
    fingerprint = models.CharField(max_length=64, blank=True, help_text="Of the entries and sets that it covers.")

    objects = Reports()

    class Meta:
        ordering = ["-id"]
        constraints = [
            models.UniqueConstraint("challenge", condition=models.Q(state="pending"), name="one_report_at_a_time")
        ]

    def __str__(self) -> str:
        return f"report {self.pk}"


class Evidence(StoredDocument):
    report = models.ForeignKey(Report, models.CASCADE, related_name="evidence")
    term = models.CharField(max_length=200)

    class Meta:
        constraints = [models.UniqueConstraint("report", "term", name="evidence_drawn_once")]

    def __str__(self) -> str:
        return f"the evidence for {self.term}"


class OutsideList(HoldsFiles):
    """Genes from a source outside the challenge, by their real ids. It outlasts any one report."""

    challenge = models.ForeignKey(Challenge, models.PROTECT, related_name="outside_lists")
    term = models.CharField(max_length=200)
    title = models.CharField(max_length=200)
    stored_name = models.CharField(max_length=200)

    class Meta:
        ordering = ["id"]
        constraints = [models.UniqueConstraint("challenge", "term", "title", name="outside_list_titles_differ")]

    def __str__(self) -> str:
        return f"{self.title}, for {self.term}"

    def stored_names(self) -> list[str]:
        return [self.stored_name]


class Verdict(models.Model):
    """What the literature says of one gene and term. It outlasts any one report; the audit log has its history."""

    class Mark(models.TextChoices):
        TRUE = "true"
        LIKELY = "likely"
        UNKNOWN = "unknown"
        FALSE = "false"

    challenge = models.ForeignKey(Challenge, models.PROTECT, related_name="verdicts")
    gene = models.CharField(max_length=200, help_text="The real id.")
    term = models.CharField(max_length=200)
    mark = models.CharField(max_length=10, choices=Mark)
    reference = models.CharField(max_length=500, blank=True)
    note = models.TextField(blank=True)
    curator = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")
    marked_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["term", "gene"]
        constraints = [models.UniqueConstraint("challenge", "term", "gene", name="one_verdict_per_pair")]

    def __str__(self) -> str:
        return f"{self.gene}, {self.term}: {self.mark}"

    @property
    def given_by(self) -> str:
        return self.curator.email if self.curator else "a deleted account"


class Link(models.Model):
    """A pattern for links from the browser to another site."""

    class Kind(models.TextChoices):
        TERM = "term"
        GENE = "gene"
        MUTANT = "mutant"

    challenge = models.ForeignKey(Challenge, models.PROTECT, related_name="links")
    kind = models.CharField(max_length=10, choices=Kind)
    label = models.CharField(max_length=60)
    pattern = models.CharField(max_length=500)

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return f"{self.label} {self.pattern}"
