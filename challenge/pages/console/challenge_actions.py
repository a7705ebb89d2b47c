"""Create, describe, publish and reveal a challenge."""

from typing import Any

from django import forms
from django.core.exceptions import PermissionDenied
from django.shortcuts import get_object_or_404
from django.urls import reverse

from challenge.challenges.models import Build, Challenge, Page
from challenge.refusal import Refused
from challenge.results.corrections import issue_correction, why_no_correction
from challenge.times import with_zone, zone_choices
from challenge.web.actions import INSIDE, Action, ChallengeAction, Done, long_text
from challenge.web.edits import Edit
from challenge.workflows import challenges as services
from challenge.workflows.export import request_export


class Description(forms.Form):
    title = forms.CharField(max_length=200)
    summary = long_text("Summary", rows=4, required=False, help_text="Markdown.")
    time_zone = forms.ChoiceField(
        choices=zone_choices,
        initial="UTC",
        help_text="Times are shown in this zone, and daily quotas renew at its midnight.",
    )
    simulated = forms.BooleanField(label="Label the data as simulated", required=False)


class CreateChallenge(Description, Action):
    """It starts as a draft that only its organizers can see."""

    route, url_name, heading, button = "challenges/new/", "create-challenge", "New challenge", "Create draft"
    slug = forms.SlugField(
        label="Short name", max_length=50, help_text="For links, such as yeast-2027. It cannot change."
    )
    field_order = ["title", "slug"]

    def locate(self, **keys: Any) -> None:
        if not self.user.may_organize:
            raise PermissionDenied("Ask the site's administrator to let you organize challenges.")

    def clean_slug(self) -> str:
        if (slug := str(self.cleaned_data["slug"]).lower()) == "new":
            raise forms.ValidationError("This name is reserved.")
        return slug

    def perform(self, **fields: Any) -> Done:
        challenge = services.create_challenge([self.user], self.user, **fields)
        return Done("Created. Next, upload the source files.", reverse("console", args=[challenge.slug]), challenge.pk)

    def back(self) -> str:
        return reverse("home")


class EditChallenge(Description, Edit):
    route, url_name, heading = f"{INSIDE}edit/", "edit-challenge", "Title, summary and time zone"

    def stored(self) -> dict[str, Any]:
        return dict(Challenge.objects.values(*self.fields).get(pk=self.challenge.pk))

    def change(self, **changes: Any) -> Done:
        services.edit_challenge(self.challenge, self.user, **changes)
        return Done("Saved.")


class Publish(ChallengeAction):
    """From then on the release cannot change, and a salted hash of the truth is public."""

    route, url_name, heading, button = f"{INSIDE}publish/", "publish", "Publish the challenge", "Publish"
    visibility = forms.ChoiceField(label="Who can see it", choices=Challenge.Visibility.choices[1:], initial="public")

    build = forms.IntegerField(widget=forms.HiddenInput, required=False, help_text="The build that you have reviewed.")

    def find(self, **keys: Any) -> None:
        self.initial["build"] = self.challenge.build_id
        if self.challenge.published:
            self.initial["visibility"] = self.challenge.visibility

    def obstacle(self) -> str:
        return services.why_not_publish(self.challenge)

    def context(self) -> dict[str, Any]:
        return super().context() | {"notice": "" if self.challenge.published else self._what_it_takes()}

    def perform(self, **fields: Any) -> Done:
        with self.challenge.locked():
            taken = "" if self.challenge.published else self._what_it_takes()
            if taken and fields["build"] not in (None, self.challenge.build_id):
                raise Refused("There is a newer build than the one that this form named. Review it, and reload.")
            services.publish(self.challenge, self.user, fields["visibility"])
        return Done(f"Published. {taken}".strip())

    def _what_it_takes(self) -> str:
        if not (build := self.challenge.build):
            return ""
        made, newest = with_zone(build.created_at, self.challenge.time_zone), self.challenge.builds.defer("review")[0]
        failed = f" The newest attempt, {newest}, failed and is not used." * (newest.state == Build.State.FAILED)
        return f"The release is that of {build}, from {made}.{failed}"


class RevealSet(ChallengeAction):
    """Everyone will see the leaderboards on this set. After that, no round can be added or extended."""

    route, url_name, heading, button = (
        f"{INSIDE}sets/<str:set>/reveal/",
        "reveal-set",
        "Reveal a prospective set",
        "Reveal",
    )
    irreversible = True

    def find(self, **keys: Any) -> None:
        self.subject = get_object_or_404(self.challenge.sets, name=keys["set"])

    def perform(self, **fields: Any) -> Done:
        services.reveal_set(self.challenge, self.user, self.subject)
        return Done(f"Revealed {self.subject}.")


class RevealChallenge(ChallengeAction):
    """Everyone will see per-term results, the real gene names, the truth and its salt.
    Prospective sets stay hidden until you reveal each."""

    route, url_name, heading, button = f"{INSIDE}reveal/", "reveal-challenge", "Reveal the challenge", "Reveal"
    irreversible = True

    def perform(self, **fields: Any) -> Done:
        services.reveal_challenge(self.challenge, self.user)
        return Done("The challenge is revealed.")


class ChangeRules(Edit):
    """A change makes a new version. If its words differ, each team must accept it to download or submit again."""

    route, url_name, heading = f"{INSIDE}rules/new/", "change-rules", "Rules"
    text = long_text("Rules", rows=16, help_text="Markdown.")

    def stored(self) -> dict[str, Any]:
        return {"text": self.challenge.rules.latest().text}

    def change(self, **changes: Any) -> Done:
        services.change_rules(self.challenge, self.user, **changes)
        return Done("Saved.")


class Text(ChallengeAction):
    title = forms.CharField(max_length=100)
    text = long_text("Text", help_text="Markdown.")


class AddPage(Text):
    route, url_name, heading = f"{INSIDE}pages/new/", "add-page", "New page"

    def perform(self, **fields: Any) -> Done:
        services.save_page(page := Page(challenge=self.challenge), self.user, **fields)
        return Done("Saved.", page.get_absolute_url(), page.pk)


class EditPage(Text, Edit):
    route, url_name, heading = f"{INSIDE}pages/<int:page>/edit/", "edit-page", "Edit a page"

    def find(self, **keys: Any) -> None:
        self.page = get_object_or_404(self.challenge.pages, pk=keys["page"])

    def stored(self) -> dict[str, Any]:
        return dict(self.challenge.pages.values(*self.fields).get(pk=self.page.pk))

    def change(self, **changes: Any) -> Done:
        services.save_page(self.page, self.user, **changes)
        return Done("Saved.", self.page.get_absolute_url(), self.page.pk)


class DeletePage(ChallengeAction):
    route, url_name, heading, button = f"{INSIDE}pages/<int:page>/delete/", "delete-page", "Delete a page", "Delete"
    irreversible = True

    def find(self, **keys: Any) -> None:
        self.subject = get_object_or_404(self.challenge.pages, pk=keys["page"])

    def perform(self, **fields: Any) -> Done:
        services.delete_text(self.subject, self.user)
        return Done("Deleted.")


class Announce(Text):
    """It appears on the challenge's front page, and goes to every team by e-mail."""

    route, url_name, heading, button = f"{INSIDE}announcements/new/", "announce", "New announcement", "Announce"

    def perform(self, **fields: Any) -> Done:
        return Done("Announced.", id=services.announce(self.challenge, self.user, **fields).pk)


class DeleteAnnouncement(DeletePage):
    route = f"{INSIDE}announcements/<int:announcement>/delete/"
    url_name, heading = "delete-announcement", "Delete an announcement"

    def find(self, **keys: Any) -> None:
        self.subject = get_object_or_404(self.challenge.announcements, pk=keys["announcement"])


class ExportChallenge(ChallengeAction):
    """The archive holds the built challenge with its private data, every upload, and the audit log.
    From it, the command “funcarena score” gives the same leaderboards."""

    route, url_name, heading, button = f"{INSIDE}exports/new/", "export", "Export the challenge", "Export"

    def find(self, **keys: Any) -> None:
        if not self.challenge.build:
            raise PermissionDenied("There is nothing to export before the challenge is built.")

    def perform(self, **fields: Any) -> Done:
        return Done("A worker is writing the archive.", id=request_export(self.challenge, self.user).pk)


class IssueCorrection(ChallengeAction):
    """The site's scorer has changed since some leaderboards came out. They take its numbers, and show your reason
    from then on. Ranks may change, and every team gets an e-mail."""

    route, url_name = f"{INSIDE}corrections/new/", "issue-correction"
    heading = button = "Issue a correction"
    irreversible = True
    reason = long_text("Reason", most=2000, rows=3)

    def obstacle(self) -> str:
        return why_no_correction(self.challenge)

    def perform(self, **fields: Any) -> Done:
        issue_correction(self.challenge, self.user, fields["reason"])
        return Done("The leaderboards are being corrected.")
