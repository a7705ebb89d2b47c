import zipfile
from io import BytesIO
from typing import Any

from django.core.exceptions import PermissionDenied
from django.http import FileResponse
from rest_framework import serializers
from rest_framework.request import Request

from challenge.challenges.archives import open_built
from challenge.disclosure import visible_challenges
from challenge.web.api import OPEN_TO_READ, Record, Route, Serializer, Table
from challenge.web.downloads import returns_file, send_stored


class ChallengeSerializer(Serializer):
    slug = serializers.CharField()
    title = serializers.CharField()
    summary = serializers.CharField()
    visibility = serializers.CharField()
    simulated = serializers.BooleanField()
    time_zone = serializers.CharField()
    revealed_at = serializers.DateTimeField(allow_null=True)
    release_sha256 = serializers.CharField(source="build.release_sha256", allow_null=True)


class RoundSerializer(Serializer):
    number = serializers.IntegerField()
    stage = serializers.CharField()
    opens_at = serializers.DateTimeField()
    deadline = serializers.DateTimeField()
    daily_quota = serializers.IntegerField()
    total_quota = serializers.IntegerField()
    live_board = serializers.BooleanField()


class SetSerializer(Serializer):
    name = serializers.CharField()
    kind = serializers.CharField()
    blind = serializers.BooleanField()
    truth_hash = serializers.CharField()
    revealed_at = serializers.DateTimeField(allow_null=True)


class BoardSerializer(Serializer):
    round = serializers.IntegerField(source="round.number")
    set = serializers.CharField(source="truth.name")
    computed_at = serializers.DateTimeField()


class CorrectionSerializer(Serializer):
    created_at = serializers.DateTimeField()
    reason = serializers.CharField()


class ChallengeDetailSerializer(Serializer):
    challenge = ChallengeSerializer()
    release = serializers.JSONField(source="challenge.build.facts", allow_null=True)
    rounds = RoundSerializer(source="challenge.rounds", many=True)
    sets = SetSerializer(source="challenge.sets", many=True)
    boards = BoardSerializer(many=True)
    corrections = CorrectionSerializer(source="challenge.corrections", many=True)
    rules_version = serializers.IntegerField()
    salt = serializers.CharField(allow_null=True)


class TextSerializer(Serializer):
    id = serializers.IntegerField()
    title = serializers.CharField()
    text = serializers.CharField(help_text="Markdown.")
    created_at = serializers.DateTimeField(required=False)


class RulesSerializer(Serializer):
    version = serializers.IntegerField()
    text = serializers.CharField(help_text="Markdown.")
    created_at = serializers.DateTimeField()


class Challenges(Table):
    """The challenges that you can see."""

    permission_classes, serializer_class = OPEN_TO_READ, ChallengeSerializer

    def rows(self) -> Any:
        return visible_challenges(self.request.user)


class ChallengeDetail(Record):
    """A challenge with its rounds, its evaluation sets, and the leaderboards that you can see."""

    permission_classes, serializer_class = OPEN_TO_READ, ChallengeDetailSerializer

    def record(self) -> Any:
        return self.viewer()


class Rounds(Table):
    """A challenge's rounds."""

    permission_classes, serializer_class = OPEN_TO_READ, RoundSerializer

    def rows(self) -> Any:
        return self.viewer().challenge.rounds.all()


class RuleVersions(Table):
    """Every version of the rules, the current one first."""

    permission_classes, serializer_class = OPEN_TO_READ, RulesSerializer

    def rows(self) -> Any:
        return self.viewer().challenge.rules.order_by("-version")


class TextPages(Table):
    """The organizers' pages."""

    permission_classes, serializer_class = OPEN_TO_READ, TextSerializer

    def rows(self) -> Any:
        return self.viewer().challenge.pages.all()


class Announcements(Table):
    """The organizers' announcements, the newest first."""

    permission_classes, serializer_class = OPEN_TO_READ, TextSerializer

    def rows(self) -> Any:
        return self.viewer().challenge.announcements.all()


class ReleaseFile(Route):
    """The release as a zip archive, for teams that have accepted the current rules."""

    permission_classes = OPEN_TO_READ

    @returns_file
    def get(self, request: Request, slug: str) -> FileResponse:
        viewer = self.viewer()
        if not viewer.may_download_release or not viewer.challenge.build:
            raise PermissionDenied("To download the release, be on a team that has accepted the current rules.")
        return send_stored(request, viewer.challenge.build.release, f"{slug}-release.zip")


class TruthFile(Route):
    """The real gene ids, the truth of each revealed set, and the salt of their hashes."""

    permission_classes = OPEN_TO_READ

    @returns_file
    def get(self, request: Request, slug: str) -> FileResponse:
        viewer, content = self.viewer(), BytesIO()
        sets = viewer.downloadable_truth()
        built = open_built(viewer.challenge)
        with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
            archive.writestr("salt", viewer.challenge.salt)
            archive.write(built.private / "genes.tsv", "genes.tsv")
            for truth in sets:
                archive.write(built.set_file(truth.name), f"sets/{truth.name}.tsv")
        content.seek(0)
        return FileResponse(content, as_attachment=True, filename=f"{slug}-truth.zip")
