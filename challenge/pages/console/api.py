from typing import Any

from django.http import FileResponse
from django.shortcuts import get_object_or_404
from rest_framework import serializers
from rest_framework.request import Request

from challenge.disclosure import Need
from challenge.pages.console.queries import flagged_submissions, jobs_of, reviewed_build
from challenge.pages.submissions.api import SubmissionSerializer
from challenge.pages.teams.api import InvitationSerializer, SeatSerializer
from challenge.web.api import Record, Route, Serializer, Table
from challenge.web.downloads import returns_file, send_stored


class BuildSerializer(Serializer):
    id = serializers.IntegerField()
    state = serializers.CharField()
    message = serializers.CharField()
    questioned = serializers.BooleanField(help_text="Its snapshot looks older; `confirm/` adds it all the same.")
    created_at = serializers.DateTimeField()


class BuildReviewSerializer(BuildSerializer):
    facts = serializers.JSONField()
    review = serializers.JSONField(help_text="The row account, the evaluation sets, the leak scan and a preview.")


class JobSerializer(Serializer):
    id = serializers.IntegerField()
    title = serializers.CharField(source="label")
    state = serializers.CharField()
    attempts = serializers.IntegerField()
    created_at = serializers.DateTimeField()
    finished_at = serializers.DateTimeField(allow_null=True)
    log = serializers.CharField()


class EventSerializer(Serializer):
    at = serializers.DateTimeField()
    actor = serializers.CharField()
    action = serializers.CharField()
    detail = serializers.CharField()


class ExportSerializer(Serializer):
    id = serializers.IntegerField()
    created_at = serializers.DateTimeField()
    ready = serializers.BooleanField(source="stored_name")
    problem = serializers.CharField()


class Builds(Table):
    """Every build and snapshot, the newest first. For organizers."""

    need, serializer_class = Need.ORGANIZE, BuildSerializer

    def rows(self) -> Any:
        return self.viewer().challenge.builds.defer("review", "facts")


class BuildReview(Record):
    """What a build made of its sources. For organizers."""

    need, serializer_class = Need.ORGANIZE, BuildReviewSerializer

    def record(self) -> Any:
        return reviewed_build(self.viewer(), self.kwargs["build"])


class IdenticalUploads(Table):
    """Submissions whose very file another team has sent too. For organizers."""

    need, serializer_class = Need.ORGANIZE, SubmissionSerializer

    def rows(self) -> Any:
        return flagged_submissions(self.viewer()).filter(identical=True).order_by("sha256", "id")  # type: ignore[misc]


class People(Table):
    """Organizers, guests and team members. For organizers."""

    need, serializer_class = Need.ORGANIZE, SeatSerializer

    def rows(self) -> Any:
        return self.viewer().challenge.seats.select_related("user")


class Invitations(Table):
    """Invitations that nobody has accepted yet. For organizers."""

    need, serializer_class = Need.ORGANIZE, InvitationSerializer

    def rows(self) -> Any:
        return self.viewer().challenge.invitations.select_related("team")


class Jobs(Table):
    """Every job with its log. For organizers."""

    need, serializer_class = Need.ORGANIZE, JobSerializer

    def rows(self) -> Any:
        return jobs_of(self.viewer())


class Audit(Table):
    """The audit log. For organizers."""

    need, serializer_class = Need.ORGANIZE, EventSerializer

    def rows(self) -> Any:
        return self.viewer().challenge.events.all()


class Exports(Table):
    """Archives of the whole challenge. For organizers."""

    need, serializer_class = Need.ORGANIZE, ExportSerializer

    def rows(self) -> Any:
        return self.viewer().challenge.exports.all()


class ExportFile(Route):
    """A finished export. For organizers."""

    need = Need.ORGANIZE

    @returns_file
    def get(self, request: Request, slug: str, export: int) -> FileResponse:
        viewer = self.viewer()
        found = get_object_or_404(viewer.challenge.exports.exclude(stored_name=""), pk=export)
        viewer.record_access("downloaded an export", found)
        return send_stored(request, found.stored_name, f"{slug}-export-{export}.zip")
