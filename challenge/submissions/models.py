from django.db import models
from django.urls import reverse

from challenge.challenges.models import Challenge, Round
from challenge.states import Stateful
from challenge.storage.models import HoldsFiles
from challenge.teams.models import Team
from challenge.uploads.models import Upload
from scoring.methods.catalogue import METHODS


class Submission(Stateful, HoldsFiles):
    """A team's file in one round; or a control, which has neither and takes part in every round."""

    class State(models.TextChoices):
        ARRIVING = "arriving"
        QUEUED = "queued"
        SCORING = "scoring"
        SCORED = "scored"
        REFUSED = "refused"
        FAILED = "failed"

    PENDING = (State.ARRIVING, State.QUEUED, State.SCORING)
    REACHED_FROM = {
        State.QUEUED: (State.ARRIVING, State.FAILED),
        State.SCORING: (State.QUEUED,),
        State.SCORED: (State.SCORING,),
        State.REFUSED: (State.SCORING,),
        State.FAILED: (State.QUEUED, State.SCORING),
    }

    challenge = models.ForeignKey(Challenge, models.PROTECT, related_name="submissions")
    round = models.ForeignKey(Round, models.PROTECT, null=True, related_name="submissions")
    team = models.ForeignKey(Team, models.PROTECT, null=True, related_name="submissions")
    control = models.CharField(max_length=50, blank=True)
    upload = models.OneToOneField(Upload, models.PROTECT, related_name="submission")
    received_at = models.DateTimeField(help_text="When the last byte came.")
    state = models.CharField(max_length=20, choices=State, default=State.ARRIVING, db_index=True)
    sha256 = models.CharField(max_length=64, blank=True, db_index=True)
    receipt = models.JSONField(null=True)
    problem = models.TextField(blank=True)
    problem_line = models.PositiveBigIntegerField(null=True)
    method = models.TextField(blank=True)
    outside_data = models.TextField(blank=True)
    redeclared_at = models.DateTimeField(null=True, help_text="When its outside data last changed after the deadline.")
    declared_before = models.TextField(blank=True, help_text="Its outside data at that deadline.")
    chosen = models.BooleanField(default=False)
    refunded = models.BooleanField(default=False)
    withdrawn_at = models.DateTimeField(null=True)

    class Meta:
        ordering = ["-received_at", "-id"]
        constraints = [
            models.UniqueConstraint("round", "team", condition=models.Q(chosen=True), name="one_choice_per_round"),
            models.UniqueConstraint("challenge", "control", condition=~models.Q(control=""), name="each_control_once"),
            models.CheckConstraint(
                name="from_a_team_or_a_control",
                condition=models.Q(control="", team__isnull=False, round__isnull=False)
                | (~models.Q(control="") & models.Q(team__isnull=True, round__isnull=True)),
            ),
        ]

    def __str__(self) -> str:
        return f"submission {self.pk} of {self.entrant}"

    def get_absolute_url(self) -> str:
        return reverse("submission", args=[self.challenge.slug, self.pk])

    def stored_names(self) -> list[str]:
        return [self.stored_form] if self.state == self.State.SCORED else []

    @property
    def stored_form(self) -> str:
        """Where its parsed scores are, if they are kept. Not by its number, which a restore may give out again."""
        return f"entries/{self.upload_id}"

    @property
    def entrant(self) -> str:
        return self.team.name if self.team else METHODS[self.control].title

    @property
    def outside_data_at_deadline(self) -> str | None:
        """None unless it has been edited since. A deadline that has moved may have made the edit a timely one."""
        late = self.redeclared_at and self.round and self.redeclared_at > self.round.deadline
        return self.declared_before if late else None

    @property
    def pending(self) -> bool:
        return self.state in self.PENDING
