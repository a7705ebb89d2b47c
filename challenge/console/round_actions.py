"""Schedule rounds."""

from datetime import timedelta
from typing import Any

from django import forms
from django.shortcuts import get_object_or_404
from django.utils import timezone

from challenge.challenges import rounds
from challenge.challenges.models import Round
from challenge.web.actions import INSIDE, ChallengeAction, Done
from challenge.web.times import for_input, from_input, zone_choices

TIMES = ("opens_at", "deadline")


class OnRound(ChallengeAction):
    def find(self, **keys: Any) -> None:
        self.subject = get_object_or_404(self.challenge.rounds, number=keys["number"])


class Schedule(ChallengeAction):
    opens_at = forms.CharField(label="Opens", widget=forms.TextInput({"type": "datetime-local"}))
    deadline = forms.CharField(
        widget=forms.TextInput({"type": "datetime-local"}), help_text="A file counts if its last byte arrives by then."
    )
    time_zone = forms.ChoiceField(label="Time zone of both", choices=zone_choices)
    daily_quota = forms.IntegerField(label="Submissions a day", min_value=1, max_value=10_000)
    total_quota = forms.IntegerField(label="Submissions in all", min_value=1, max_value=10_000)
    live_board = forms.BooleanField(
        label="Show a live board", required=False, help_text="Teams get feedback on the build's live slice."
    )

    def show(self, round_: Round) -> None:
        zone, self.shown = self.challenge.time_zone, round_
        self.initial = {name: getattr(round_, name, None) for name in self.fields}
        self.initial |= {name: for_input(getattr(round_, name), zone) for name in TIMES} | {"time_zone": zone}
        if not self.challenge.has_live_slice:
            self.fields["live_board"].widget = forms.HiddenInput()

    def clean(self) -> None:
        fields = self.cleaned_data
        if zone := fields.pop("time_zone", None):
            for name in set(TIMES) & fields.keys():
                try:
                    fields[name] = from_input(fields[name], zone, getattr(self.shown, name))
                except ValueError as error:
                    self.add_error(name, str(error))


class AddRound(Schedule):
    """Rounds never overlap. A round's results are shown as soon as it has closed and its last file is scored."""

    route, url_name, heading, button = f"{INSIDE}rounds/new/", "add-round", "New round", "Add round"

    def find(self, **keys: Any) -> None:
        last, now = self.challenge.rounds.last(), timezone.now()
        opens_at = max(now, last.deadline + timedelta(seconds=1)) if last else now
        deadline = (opens_at + timedelta(days=30)).replace(second=0, microsecond=0)
        self.show(Round(opens_at=opens_at, deadline=deadline, live_board=self.challenge.has_live_slice))

    def perform(self, **fields: Any) -> Done:
        round_ = rounds.add_round(self.challenge, self.user, **fields)
        return Done(f"{round_} is scheduled.", id=round_.number)


class EditRound(Schedule, OnRound):
    """A deadline can move until the round's results have been shown."""

    route, url_name, heading = f"{INSIDE}rounds/<int:number>/edit/", "edit-round", "Change a round"

    def find(self, **keys: Any) -> None:
        super().find(**keys)
        self.show(self.subject)

    def perform(self, **fields: Any) -> Done:
        rounds.change_round(self.subject, self.user, **fields)
        return Done("Saved.")


class CloseRound(OnRound):
    """The deadline becomes now. Once the last file is scored, everyone sees the results."""

    route, url_name, heading, button = (
        f"{INSIDE}rounds/<int:number>/close/",
        "close-round",
        "Close a round now",
        "Close the round",
    )
    irreversible = True

    def perform(self, **fields: Any) -> Done:
        rounds.close_round(self.subject, self.user)
        return Done(f"{self.subject} is closed.")


class DeleteRound(OnRound):
    route, url_name, heading, button = (
        f"{INSIDE}rounds/<int:number>/delete/",
        "delete-round",
        "Delete a round",
        "Delete",
    )
    irreversible = True

    def perform(self, **fields: Any) -> Done:
        rounds.delete_round(self.subject, self.user)
        return Done("Deleted.")
