import uuid
from datetime import timedelta

from django.conf import settings
from django.db import models
from django.utils import timezone

from challenge.storage.models import HoldsFiles


class Upload(models.Model):
    """A file as it was sent. Storage cannot append, so it is kept as the chunks that it came in."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    team = models.ForeignKey("teams.Team", models.PROTECT, null=True, related_name="uploads")
    sender = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="uploads")
    file_name = models.CharField(max_length=200)
    metadata = models.TextField(blank=True, help_text="The header Upload-Metadata, which tus must echo.")
    length = models.PositiveBigIntegerField()
    offset = models.PositiveBigIntegerField(default=0)
    touched_at = models.DateTimeField(default=timezone.now)
    description = models.JSONField(default=dict, help_text="The texts that its submission gets.")
    dropped = models.BooleanField(default=False, help_text="It was refused, and its bytes are no longer kept.")

    class Meta:
        constraints = [
            models.CheckConstraint(name="upload_within_length", condition=models.Q(offset__lte=models.F("length")))
        ]

    def __str__(self) -> str:
        return self.file_name


class Chunk(HoldsFiles):
    # Its bytes leave its sender's budget at once, so they must leave the disk too.
    FILES_LINGER = timedelta()

    upload = models.ForeignKey(Upload, models.CASCADE, related_name="chunks")
    offset = models.PositiveBigIntegerField()
    stored_name = models.CharField(max_length=200)

    class Meta:
        ordering = ["offset"]
        constraints = [models.UniqueConstraint("upload", "offset", name="one_chunk_per_offset")]

    def __str__(self) -> str:
        return self.stored_name

    def stored_names(self) -> list[str]:
        return [self.stored_name]
