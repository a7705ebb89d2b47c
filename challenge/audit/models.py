from django.db import models
from django.utils import timezone


class Event(models.Model):
    """Database triggers refuse to change or delete a row. On SQLite, altering this table drops them."""

    challenge = models.ForeignKey("challenges.Challenge", models.PROTECT, null=True, related_name="events")
    # Text, so that the record stays as it is whatever becomes of the account.
    actor = models.CharField(max_length=254)
    action = models.CharField(max_length=100)
    detail = models.TextField(blank=True)
    at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["-id"]

    def __str__(self) -> str:
        return f"{self.actor} {self.action}"
