from typing import Any

from rest_framework import serializers

from challenge.disclosure import Need
from challenge.pages.teams.queries import workspace_of
from challenge.teams.services import invitations_to
from challenge.web.actions import signed_in
from challenge.web.api import OPEN_TO_READ, Record, Serializer, Table


class TeamSerializer(Serializer):
    id = serializers.IntegerField()
    name = serializers.CharField()
    disqualified_for = serializers.CharField()


class SeatSerializer(Serializer):
    id = serializers.IntegerField()
    email = serializers.EmailField(source="user.email")
    role = serializers.CharField()
    team = serializers.IntegerField(source="team_id", allow_null=True)


class InvitationSerializer(Serializer):
    id = serializers.IntegerField()
    challenge = serializers.CharField(source="challenge.slug")
    email = serializers.EmailField()
    role = serializers.CharField()
    team = serializers.CharField(allow_null=True)


class QuotaSerializer(Serializer):
    round = serializers.IntegerField(source="round.number")
    deadline = serializers.DateTimeField(source="round.deadline")
    left_today = serializers.IntegerField()
    left_in_total = serializers.IntegerField()
    renews_at = serializers.DateTimeField()


class OwnTeamSerializer(Serializer):
    team = TeamSerializer()
    accepted_rules = serializers.IntegerField(source="team.accepted_rules")
    members = SeatSerializer(many=True)
    invitations = InvitationSerializer(many=True)
    quota = QuotaSerializer(allow_null=True, help_text="Null while no round is open.")
    counted = serializers.ListField(
        child=serializers.IntegerField(), help_text="The submission that counts in each round."
    )


class Teams(Table):
    """The teams in a challenge."""

    permission_classes, serializer_class = OPEN_TO_READ, TeamSerializer

    def rows(self) -> Any:
        return self.viewer().challenge.teams.all()


class OwnTeam(Record):
    """Your team, and what is left of its quota."""

    need, serializer_class = Need.TEAM, OwnTeamSerializer

    def record(self) -> Any:
        return workspace_of(self.viewer().own_team())


class OwnInvitations(Table):
    """Invitations to any of your verified addresses."""

    serializer_class = InvitationSerializer

    def rows(self) -> Any:
        return invitations_to(signed_in(self.request))
