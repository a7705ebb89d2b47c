from typing import Any

from django import forms
from django.shortcuts import get_object_or_404
from django.urls import reverse

from challenge.disclosure import Need, visible_challenges
from challenge.teams import services
from challenge.teams.eligibility import why_not_found
from challenge.teams.models import Role, Team
from challenge.web.actions import INSIDE, Action, ChallengeAction, Done, address_field
from challenge.web.edits import Edit


class TeamAction(ChallengeAction):
    need, returns_to = Need.TEAM, "workspace"

    @property
    def team(self) -> Team:
        return self.viewer.own_team()


class TeamName(forms.CharField):
    def __init__(self) -> None:
        super().__init__(label="Team name", max_length=60, help_text="Everyone will see it on the leaderboard.")

    def to_python(self, value: Any) -> str:
        # Invisible characters would let one team pass for another.
        return "".join(filter(str.isprintable, " ".join((super().to_python(value) or "").split()))).strip()


class AcceptRules(TeamAction):
    route, url_name, heading, button = f"{INSIDE}team/accept-rules/", "accept-rules", "Accept the rules", "Accept"
    page_template = "teams/accept.html"
    rules_version = forms.IntegerField(widget=forms.HiddenInput, help_text="The version that you have read.")
    accept_rules = forms.BooleanField(label="My team accepts these rules")

    def find(self, **keys: Any) -> None:
        self.rules = self.challenge.rules.latest()
        self.initial["rules_version"] = self.rules.version

    def perform(self, **fields: Any) -> Done:
        services.accept_rules(self.team, self.user, fields["rules_version"])
        return Done("Your team has accepted the rules.")


class CreateTeam(AcceptRules):
    """You become its captain, and can invite others. To join a team instead, ask its captain for an invitation."""

    route, url_name, heading, button = f"{INSIDE}teams/new/", "create-team", "Create a team", "Create team"
    need, returns_to = Need.VIEW, "challenge"
    name = TeamName()
    field_order = ["name"]

    def context(self) -> dict[str, Any]:
        invitations = services.invitations_to(self.user).filter(challenge=self.challenge).exclude(team=None)
        return super().context() | {
            "invitations": [one for one in invitations if not services.why_not_accept(one, self.user)]
        }

    def obstacle(self) -> str:
        return why_not_found(self.challenge, self.user)

    def perform(self, **fields: Any) -> Done:
        team = services.create_team(self.challenge, self.user, fields["name"], fields["rules_version"])
        return Done("Your team is ready.", reverse("workspace", args=[self.challenge.slug]), team.pk)


class RenameTeam(TeamAction, Edit):
    route, url_name, heading, need = f"{INSIDE}team/rename/", "rename-team", "Rename your team", Need.CAPTAIN
    name = TeamName()

    def stored(self) -> dict[str, Any]:
        return dict(self.challenge.teams.values("name").get(pk=self.team.pk))

    def change(self, **changes: Any) -> Done:
        services.rename_team(self.team, self.user, **changes)
        return Done("Renamed.")


class InviteTeammate(TeamAction):
    """They accept on their account page, once they have verified this address."""

    route, url_name, heading = f"{INSIDE}team/invitations/new/", "invite-teammate", "Invite a teammate"
    button, need = "Send invitation", Need.CAPTAIN
    email = address_field()

    def perform(self, **fields: Any) -> Done:
        invitation = services.invite(self.challenge, self.user, fields["email"], Role.MEMBER, self.team)
        return Done(f"Invited {invitation.email}.", id=invitation.pk)


class CancelTeamInvitation(TeamAction):
    route, url_name = f"{INSIDE}team/invitations/<int:invitation>/cancel/", "cancel-team-invitation"
    heading, button, need = "Cancel an invitation", "Cancel it", Need.CAPTAIN

    def find(self, **keys: Any) -> None:
        self.subject = get_object_or_404(self.team.invitations, pk=keys["invitation"])

    def perform(self, **fields: Any) -> Done:
        services.drop_invitation(self.subject, self.user)
        return Done("The invitation is cancelled.")


class OnTeammate(TeamAction):
    need = Need.CAPTAIN

    def find(self, **keys: Any) -> None:
        self.subject = get_object_or_404(self.team.seats, pk=keys["seat"], role=Role.MEMBER)


class HandOver(OnTeammate):
    """They become the captain, and you stay on as a member."""

    route, url_name = f"{INSIDE}team/members/<int:seat>/captain/", "hand-over"
    heading, button = "Hand the team over", "Hand over"

    def perform(self, **fields: Any) -> Done:
        services.hand_over(self.team, self.user, self.subject)
        return Done(f"{self.subject} is now the captain.")


class RemoveTeammate(OnTeammate):
    route, url_name = f"{INSIDE}team/members/<int:seat>/remove/", "remove-teammate"
    heading, button = "Remove a teammate", "Remove"

    def perform(self, **fields: Any) -> Done:
        services.vacate(self.subject, self.user)
        return Done(f"{self.subject} is no longer on the team.")


class LeaveTeam(TeamAction):
    """The team's submissions stay with it. If it has any, you can join another team but not found one."""

    route, url_name, heading, button = f"{INSIDE}team/leave/", "leave-team", "Leave your team", "Leave"
    irreversible = True

    def obstacle(self) -> str:
        return services.why_not_vacate(self.viewer.seat) if self.viewer.seat else ""

    def perform(self, **fields: Any) -> Done:
        assert self.viewer.seat is not None
        services.vacate(self.viewer.seat, self.user)
        return Done("You have left the team.", self.challenge.get_absolute_url())


class AcceptInvitation(Action):
    route, url_name = "account/invitations/<int:invitation>/accept/", "accept-invitation"
    heading, button = "Accept an invitation", "Accept"

    def locate(self, **keys: Any) -> None:
        self.subject = get_object_or_404(services.invitations_to(self.user), pk=keys["invitation"])

    def perform(self, **fields: Any) -> Done:
        services.accept_invitation(self.subject, self.user)
        challenge = self.subject.challenge
        page = reverse("workspace" if self.subject.team else "challenge", args=[challenge.slug])
        # A draft is there only for its organizers.
        visible = visible_challenges(self.user).filter(pk=challenge.pk).exists()
        return Done(f"You are now part of {challenge}.", page if visible else "")


class DeclineInvitation(AcceptInvitation):
    route, url_name = "account/invitations/<int:invitation>/decline/", "decline-invitation"
    heading, button = "Decline an invitation", "Decline"

    def perform(self, **fields: Any) -> Done:
        services.drop_invitation(self.subject, self.user)
        return Done("Declined.")
