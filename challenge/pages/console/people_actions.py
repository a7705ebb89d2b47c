"""What organizers do with people, teams and their submissions."""

from typing import Any

from django import forms
from django.shortcuts import get_object_or_404
from django.urls import reverse

from challenge.submissions import services as submissions
from challenge.teams import services as teams
from challenge.teams.models import Role
from challenge.web.actions import INSIDE, ChallengeAction, Done, address_field, long_text
from challenge.web.edits import Edit
from challenge.workflows.challenges import rescore


class Invite(ChallengeAction):
    """A guest can see a challenge that is by invitation, and found or join a team in it.
    A curator sees the analyses, and a co-organizer all private data; neither can ever be on a team here."""

    route, url_name, heading, button = f"{INSIDE}invitations/new/", "invite", "Invite someone", "Send invitation"
    returns_to = "console-people"
    email = address_field()
    role = forms.ChoiceField(
        label="As",
        choices=[(Role.GUEST, "Guest"), (Role.CURATOR, "Curator"), (Role.ORGANIZER, "Co-organizer")],
        initial=Role.GUEST,
    )

    def perform(self, **fields: Any) -> Done:
        return Done(f"Invited {fields['email']}.", id=teams.invite(self.challenge, self.user, **fields).pk)


class CancelInvitation(ChallengeAction):
    route = f"{INSIDE}invitations/<int:invitation>/cancel/"
    url_name, heading, button, returns_to = "cancel-invitation", "Cancel an invitation", "Cancel it", "console-people"

    def find(self, **keys: Any) -> None:
        self.subject = get_object_or_404(self.challenge.invitations, pk=keys["invitation"])

    def perform(self, **fields: Any) -> Done:
        teams.drop_invitation(self.subject, self.user)
        return Done("The invitation is cancelled.")


class RemoveOrganizer(ChallengeAction):
    """An organizer or curator becomes a guest, and can never be on a team here. A guest is no longer admitted.
    Open invitations from or to them are cancelled."""

    route, url_name, heading = f"{INSIDE}people/<int:seat>/remove/", "remove-organizer", "Remove someone"
    button, returns_to = "Remove", "console-people"

    def find(self, **keys: Any) -> None:
        self.subject = get_object_or_404(self.challenge.seats, pk=keys["seat"], team=None)

    def obstacle(self) -> str:
        return teams.why_not_vacate(self.subject)

    def perform(self, **fields: Any) -> Done:
        if self.subject.role == Role.GUEST:
            teams.remove_guest(self.subject, self.user)
            return Done(f"{self.subject} is no longer a guest.")
        teams.vacate(self.subject, self.user)
        return Done(f"{self.subject} is now a guest.", reverse("account") if self.subject.user == self.user else "")


class OnTeam(ChallengeAction):
    returns_to = "console-people"

    def find(self, **keys: Any) -> None:
        self.subject = get_object_or_404(self.challenge.teams, pk=keys["team"])


class Disqualify(OnTeam, Edit):
    """The team can no longer submit, and its entries leave every comparison. Its members cannot be on another team.
    Everyone can read the reason."""

    route, url_name, heading = f"{INSIDE}teams/<int:team>/disqualify/", "disqualify", "Disqualify a team"
    button = "Disqualify"
    reason = long_text("Reason", most=2000, rows=3)

    def stored(self) -> dict[str, Any]:
        return {"reason": self.challenge.teams.get(pk=self.subject.pk).disqualified_for}

    def change(self, **changes: Any) -> Done:
        submissions.disqualify(self.subject, self.user, **changes)
        return Done(f"{self.subject} is disqualified.")


class Reinstate(OnTeam):
    """The team's entries count again."""

    route, url_name, heading = f"{INSIDE}teams/<int:team>/reinstate/", "reinstate", "Reinstate a team"
    button = "Reinstate"

    def perform(self, **fields: Any) -> Done:
        submissions.disqualify(self.subject, self.user, "")
        return Done(f"{self.subject} is reinstated.")


class Refund(ChallengeAction):
    """The submission stays, but no longer uses up the team's quota."""

    route, url_name, heading = f"{INSIDE}submissions/<int:submission>/refund/", "refund", "Refund a submission"
    button, returns_to = "Refund", "console-submissions"

    def find(self, **keys: Any) -> None:
        self.subject = get_object_or_404(self.challenge.submissions.exclude(team=None), pk=keys["submission"])

    def perform(self, **fields: Any) -> Done:
        submissions.refund(self.subject, self.user)
        return Done("Refunded.")


class Rescore(ChallengeAction):
    """Failed submissions are tried again, and missing results are computed. No result is removed."""

    route, url_name, heading, button, returns_to = f"{INSIDE}rescore/", "rescore", "Rescore", "Rescore", "console-jobs"

    def perform(self, **fields: Any) -> Done:
        rescore(self.challenge, self.user)
        return Done("The jobs are queued.")
