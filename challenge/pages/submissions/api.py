from typing import Any

from django.http import StreamingHttpResponse
from django.shortcuts import get_object_or_404
from django.utils import timezone
from django.utils.http import content_disposition_header
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from challenge.disclosure import Need
from challenge.refusal import Refused
from challenge.storage.files import plain_file_name
from challenge.submissions.budgets import make_room
from challenge.submissions.counting import counted
from challenge.submissions.models import Submission
from challenge.submissions.quota import round_to_submit_to
from challenge.submissions.services import submit_file
from challenge.uploads.models import Upload
from challenge.uploads.receiving import declared_length, receive_body
from challenge.uploads.services import read_upload
from challenge.web.actions import signed_in
from challenge.web.api import Record, Route, Serializer, Table
from challenge.web.downloads import BYTES, returns_file
from scoring.limits import Limit


class SubmissionSerializer(Serializer):
    id = serializers.IntegerField()
    round = serializers.IntegerField(source="round.number", allow_null=True)
    entrant = serializers.CharField()
    file_name = serializers.CharField(source="upload.file_name")
    bytes = serializers.IntegerField(source="upload.length")
    received_at = serializers.DateTimeField()
    state = serializers.CharField(help_text=", ".join(Submission.State.values))
    pending = serializers.BooleanField()
    sha256 = serializers.CharField(help_text="Set when a worker has read the file.")
    problem = serializers.CharField()
    problem_line = serializers.IntegerField(allow_null=True)
    chosen = serializers.BooleanField()
    refunded = serializers.BooleanField()
    withdrawn_at = serializers.DateTimeField(allow_null=True)
    method = serializers.CharField()
    outside_data = serializers.CharField()
    outside_data_at_deadline = serializers.CharField(allow_null=True, help_text="Null unless it was edited since.")


class ReceiptSerializer(SubmissionSerializer):
    url = serializers.CharField(source="get_absolute_url")
    receipt = serializers.JSONField(allow_null=True)
    counts = serializers.SerializerMethodField()

    def get_counts(self, submission: Submission) -> bool:
        return submission.round is not None and submission in counted(submission.round, submission.team)


class Submissions(Table):
    """Your team's submissions, the newest first. Organizers see everyone's."""

    serializer_class = SubmissionSerializer

    def rows(self) -> Any:
        return self.viewer().submissions()


class SubmissionDetail(Record):
    """A submission with its receipt, or the line at fault."""

    serializer_class = ReceiptSerializer

    def record(self) -> Any:
        return get_object_or_404(self.viewer().submissions(), pk=self.kwargs["submission"])


class SubmissionFile(Route):
    """The upload, byte for byte."""

    @returns_file
    def get(self, request: Request, slug: str, submission: int) -> StreamingHttpResponse:
        viewer = self.viewer()
        found = get_object_or_404(viewer.submissions().exclude(state=Submission.State.ARRIVING), pk=submission)
        if found.upload.dropped:
            raise Refused("This file was refused, and is no longer kept.", 410)
        if viewer.organizes:
            viewer.record_access("downloaded an upload", found)
        disposition = content_disposition_header(True, found.upload.file_name)
        headers = {"Content-Disposition": disposition, "Content-Length": found.upload.length}
        return StreamingHttpResponse(read_upload(found.upload), BYTES, headers=headers)


class PutFile(Route):
    """Submit the request's body: `curl -T FILE -H "Authorization: Token …" …/files/`."""

    need = Need.TEAM

    @extend_schema(request={BYTES: OpenApiTypes.BINARY}, responses={201: ReceiptSerializer})
    def put(self, request: Request, slug: str, name: str) -> Response:
        team = self.viewer().own_team()
        round_to_submit_to(team, timezone.now())
        make_room(Upload(team=team, sender=signed_in(request)), declared_length(request._request) or 0)
        received = receive_body(request._request, plain_file_name(name), Limit.UPLOAD_BYTES.most)
        with received.file:
            return Response(ReceiptSerializer(submit_file(team, signed_in(request), received)).data, 201)
