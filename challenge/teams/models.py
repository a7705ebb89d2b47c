from django.conf import settings
from django.db import models
from django.db.models.functions import Lower
from django.urls import reverse
from django.utils import timezone

from challenge.challenges.models import Challenge


class Team(models.Model):
    challenge = models.ForeignKey(Challenge, models.PROTECT, related_name="teams")
    name = models.CharField(max_length=60)
    accepted_rules = models.PositiveSmallIntegerField(help_text="The last version that the team accepted.")
    disqualified_for = models.TextField(blank=True)

    class Meta:
        ordering = ["id"]
        constraints = [models.UniqueConstraint("challenge", Lower("name"), name="team_names_differ")]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("team", args=[self.challenge.slug, self.pk])


class Role(models.TextChoices):
    ORGANIZER = "organizer"
    CURATOR = "curator"
    CAPTAIN = "captain"
    MEMBER = "member"
    GUEST = "guest"


class Seat(models.Model):
    """A person's one part in a challenge, so nobody is on two teams, or organizes and competes."""

    challenge = models.ForeignKey(Challenge, models.PROTECT, related_name="seats")
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="seats")
    role = models.CharField(max_length=20, choices=Role, default=Role.GUEST)
    team = models.ForeignKey(Team, models.PROTECT, null=True, related_name="seats")

    class Meta:
        ordering = ["id"]
        constraints = [
            models.UniqueConstraint("challenge", "user", name="one_seat_per_person"),
            models.UniqueConstraint("team", condition=models.Q(role="captain"), name="one_captain_per_team"),
            models.CheckConstraint(
                name="only_competitors_have_a_team",
                condition=models.Q(role__in=["captain", "member"], team__isnull=False)
                | models.Q(role__in=["organizer", "curator", "guest"], team__isnull=True),
            ),
        ]

    def __str__(self) -> str:
        return self.user.email


class PastPart(models.Model):
    """A part that limits what a person may do later. It outlasts their seat, and by its address their account."""

    challenge = models.ForeignKey(Challenge, models.PROTECT, related_name="past_parts")
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="past_parts")
    email = models.EmailField()
    saw_private_data = models.BooleanField(default=False, help_text="As an organizer or curator.")
    left_submissions = models.BooleanField(default=False, help_text="On a team; a new one would be a new quota.")
    team = models.ForeignKey(Team, models.CASCADE, null=True, related_name="+", help_text="One that they left.")

    def __str__(self) -> str:
        return self.email


class Invitation(models.Model):
    """Open to whoever has verified the address, so a forwarded e-mail admits nobody."""

    challenge = models.ForeignKey(Challenge, models.PROTECT, related_name="invitations")
    email = models.EmailField(db_index=True)
    role = models.CharField(max_length=20, choices=Role)
    team = models.ForeignKey(Team, models.CASCADE, null=True, related_name="invitations")
    sender = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["-id"]

    def __str__(self) -> str:
        return f"{self.email} as {self.role}" + (f" of {self.team}" if self.team else "")
