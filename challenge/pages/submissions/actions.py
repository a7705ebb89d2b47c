from typing import Any

from django import forms
from django.shortcuts import get_object_or_404

from challenge.pages.teams.actions import TeamAction
from challenge.refusal import Refused
from challenge.submissions import services
from challenge.uploads import services as uploads
from challenge.uploads.receiving import Received
from challenge.web.actions import INSIDE, Done, long_text
from challenge.web.edits import Edit

ONE = f"{INSIDE}submissions/<int:submission>/"


class Description(forms.Form):
    method = long_text("Method", most=10_000, rows=4, required=False)
    outside_data = long_text(
        "Outside data", most=2000, rows=2, required=False, help_text="Anything beyond the release. Blank means none."
    )


class Submit(Description, TeamAction):
    """Any form that “funcarena check” accepts. A refused file costs no quota."""

    route, url_name, heading, button = f"{INSIDE}submissions/new/", "submit", "Submit predictions", "Upload"
    file = forms.FileField(label="Prediction file")
    field_order = ["file"]

    def find(self, **keys: Any) -> None:
        self.initial = services.latest_description(self.team)

    def perform(self, **fields: Any) -> Done:
        file = fields.pop("file")
        submission = services.submit_file(self.team, self.user, Received(file, file.received_at), **fields)
        return Done("Your file is stored.", submission.get_absolute_url(), submission.pk)


class DescribeUpload(Description, TeamAction):
    """Give a resumable upload the texts that its submission will have. Otherwise they are your team's latest."""

    route, url_name = f"{INSIDE}uploads/<uuid:upload>/describe/", "describe-upload"
    heading = "Describe an upload"

    def find(self, **keys: Any) -> None:
        self.subject = get_object_or_404(self.team.uploads, pk=keys["upload"])
        submitted = self.team.submissions.filter(upload=self.subject).values(*self.fields).first()
        self.initial = dict(submitted or services.latest_description(self.team) | self.subject.description)

    def perform(self, **fields: Any) -> Done:
        services.describe_upload(self.subject, self.user, **fields)
        return Done("Saved.")


class CancelUpload(TeamAction):
    """What has arrived of the file is deleted."""

    route, url_name = f"{INSIDE}uploads/<uuid:upload>/cancel/", "cancel-upload"
    heading, button = "Cancel an upload", "Cancel it"

    def find(self, **keys: Any) -> None:
        self.subject = get_object_or_404(self.team.uploads, pk=keys["upload"])

    def perform(self, **fields: Any) -> Done:
        uploads.discard(self.subject)
        if self.team.submissions.filter(upload=self.subject).exists():
            raise Refused("This upload is a submission now. Withdraw that instead.")
        return Done("The upload is cancelled.")


class OnSubmission(TeamAction):
    def find(self, **keys: Any) -> None:
        self.subject = get_object_or_404(self.viewer.submissions(), pk=keys["submission"])

    def back(self) -> str:
        return str(self.subject.get_absolute_url())


class Choose(OnSubmission):
    """This submission counts, whatever you upload later. The choice freezes at the deadline."""

    route, url_name, heading, button = f"{ONE}choose/", "choose", "Choose your entry", "Make this one count"

    def perform(self, **fields: Any) -> Done:
        services.choose(self.subject, self.user, True)
        return Done("This submission now counts.")


class Unchoose(OnSubmission):
    """Your latest scored submission counts again."""

    route, url_name, heading, button = f"{ONE}unchoose/", "unchoose", "Count the latest", "Count the latest"

    def perform(self, **fields: Any) -> Done:
        services.choose(self.subject, self.user, False)
        return Done("Your latest submission now counts.")


class Withdraw(OnSubmission):
    """Before the deadline, another of your submissions counts in its place.
    After it, the entry is marked as withdrawn and no other takes its place. The quota is not refunded."""

    route, url_name, heading, button = f"{ONE}withdraw/", "withdraw", "Withdraw a submission", "Withdraw"
    irreversible = True

    def perform(self, **fields: Any) -> Done:
        services.withdraw(self.subject, self.user)
        return Done("Withdrawn.")


class Describe(Description, OnSubmission, Edit):
    """Both texts are public once the entry is on a leaderboard. After the deadline, a change to the outside data is
    marked there. A new upload starts with the texts of your team's newest submission."""

    route, url_name, heading = f"{ONE}describe/", "describe", "Describe your method"

    def stored(self) -> dict[str, Any]:
        return dict(self.team.submissions.values(*self.fields).get(pk=self.subject.pk))

    def change(self, **changes: Any) -> Done:
        services.describe(self.subject, self.user, **changes)
        return Done("Saved.")
