"""Delete a challenge, or a part of one."""

from typing import Any

from django import forms
from django.core.exceptions import PermissionDenied
from django.shortcuts import get_object_or_404
from django.urls import reverse

from challenge.challenges.models import Challenge
from challenge.refusal import Refused
from challenge.web.actions import INSIDE, Action, ChallengeAction, Done
from challenge.workflows.builds import request_removal, why_not_remove
from challenge.workflows.deletion import delete_challenge, why_not_delete_draft
from challenge.workflows.export import delete_export


class Deletion(Action):
    button, irreversible = "Delete", True


class DeleteDraft(ChallengeAction, Deletion):
    """Its builds, source files and texts are deleted, and its short name becomes free."""

    route, url_name, heading = f"{INSIDE}delete/", "delete-draft", "Delete this draft"

    def obstacle(self) -> str:
        return why_not_delete_draft(self.challenge)

    def perform(self, **fields: Any) -> Done:
        delete_challenge(self.challenge, self.user, only_draft=True)
        return Done("The draft is deleted.", reverse("home"))


class DeleteChallenge(Deletion):
    """Its builds, teams, uploads, results and analyses are deleted. Its teams and organizers get an e-mail."""

    route, url_name = "account/challenges/<slug:short_name>/delete/", "delete-challenge"
    heading = "Delete a challenge"
    confirmation = forms.CharField(label="To confirm, type its short name")

    def locate(self, **keys: Any) -> None:
        if not self.user.is_administrator:
            raise PermissionDenied("Only the administrator can do that.")
        self.doomed = get_object_or_404(Challenge, slug=keys["short_name"])
        self.subject = f"{self.doomed} ({self.doomed.slug})"

    def perform(self, **fields: Any) -> Done:
        if fields["confirmation"] != self.doomed.slug:
            raise Refused("That is not this challenge's short name.", 400)
        delete_challenge(self.doomed, self.user)
        return Done(f"{self.subject} is deleted.")


class DeleteSnapshot(ChallengeAction, Deletion):
    """The prospective set and its leaderboards are deleted. The audit log keeps its name and its hash."""

    route, url_name, heading = f"{INSIDE}sets/<str:set>/delete/", "delete-snapshot", "Delete a snapshot"

    def find(self, **keys: Any) -> None:
        self.subject = get_object_or_404(self.challenge.sets, name=keys["set"])

    def obstacle(self) -> str:
        return why_not_remove(self.subject)

    def perform(self, **fields: Any) -> Done:
        build = request_removal(self.subject, self.user)
        return Done("A worker is taking the snapshot out.", build.get_absolute_url(), build.pk)


class DeleteExport(ChallengeAction, Deletion):
    """You can export the challenge again at any time."""

    route, url_name, heading = f"{INSIDE}exports/<int:export>/delete/", "delete-export", "Delete an export"

    def find(self, **keys: Any) -> None:
        self.subject = get_object_or_404(self.challenge.exports, pk=keys["export"])

    def perform(self, **fields: Any) -> Done:
        delete_export(self.subject, self.user)
        return Done("The export is deleted.")
