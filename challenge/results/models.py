from django.db import models
from django.utils import timezone

from challenge.challenges.models import Round, TruthSet
from challenge.jobs.work import Work
from challenge.storage.models import HoldsFiles
from challenge.submissions.models import Submission


class Result(HoldsFiles):
    """One submission on one evaluation set. The per-term table is a stored file."""

    submission = models.ForeignKey(Submission, models.PROTECT, related_name="results")
    set_digest = models.CharField(max_length=64)
    scorer_version = models.PositiveSmallIntegerField()
    stored_name = models.CharField(max_length=200)
    standings = models.JSONField(help_text="Its statistics in each category, before any comparison.")

    class Meta:
        constraints = [models.UniqueConstraint("submission", "set_digest", "scorer_version", name="scored_once")]

    def __str__(self) -> str:
        return self.stored_name

    def stored_names(self) -> list[str]:
        return [self.stored_name]


class Board(models.Model):
    """The comparison of a round's counted entries on one set. It is derived, and replaced when they change."""

    round = models.ForeignKey(Round, models.CASCADE, related_name="boards")
    truth = models.ForeignKey(TruthSet, models.CASCADE, related_name="boards")
    fingerprint = models.CharField(max_length=64)
    computed_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["round__number", "truth__kind", "truth_id"]
        constraints = [models.UniqueConstraint("round", "truth", name="one_board_per_round_and_set")]

    def __str__(self) -> str:
        return f"{self.round}, {self.truth}"


class Placing(models.Model):
    class Status(models.TextChoices):
        COMPARED = "compared"
        UNSCORED = "unscored", "No result yet"
        WITHDRAWN = "withdrawn"
        DISQUALIFIED = "disqualified"

    board = models.ForeignKey(Board, models.CASCADE, related_name="placings")
    submission = models.ForeignKey(Submission, models.PROTECT, related_name="placings")
    result = models.ForeignKey(Result, models.PROTECT, null=True)
    status = models.CharField(max_length=20, choices=Status)
    position = models.PositiveIntegerField()
    standings = models.JSONField(help_text="One for each category, at full precision.")
    ranks = models.JSONField(help_text="By category, so that sorting by one need not load every standing.")

    class Meta:
        ordering = ["position"]
        constraints = [models.UniqueConstraint("board", "position", name="one_entry_per_position")]

    def __str__(self) -> str:
        return f"{self.submission} on {self.board}"


class Export(Work):
    SHARES_FILES = True

    challenge = models.ForeignKey("challenges.Challenge", models.PROTECT, related_name="exports")
    stored_name = models.CharField(max_length=200, blank=True)

    class Meta:
        ordering = ["-id"]

    def __str__(self) -> str:
        return f"export {self.pk}"

    def stored_names(self) -> list[str]:
        return [self.stored_name]


class Correction(models.Model):
    """An organizer's leave for the leaderboards that are out to take a newer scorer's numbers."""

    challenge = models.ForeignKey("challenges.Challenge", models.PROTECT, related_name="corrections")
    scorer_version = models.PositiveSmallIntegerField()
    reason = models.TextField()
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["id"]
        constraints = [models.UniqueConstraint("challenge", "scorer_version", name="one_correction_per_scorer")]

    def __str__(self) -> str:
        return self.reason
