"""Schedule rounds."""

from datetime import datetime, timedelta
from typing import Any

from django import forms
from django.shortcuts import get_object_or_404
from django.utils import timezone

from challenge.challenges.models import Round
from challenge.times import for_input, from_input, with_zone, zone_choices
from challenge.web.actions import INSIDE, ChallengeAction, Done
from challenge.web.edits import Edit
from challenge.workflows import rounds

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
        zone, self.times = self.challenge.time_zone, {name: getattr(round_, name) for name in TIMES}
        self.initial = {name: getattr(round_, name, None) for name in self.fields}
        self.initial |= {name: for_input(moment, zone) for name, moment in self.times.items()} | {"time_zone": zone}
        if not self.challenge.has_live_slice:
            self.fields["live_board"].widget = forms.HiddenInput()

    def left_out(self) -> dict[str, Any]:
        # With their offsets, or a zone that is sent for one time would move the other.
        return super().left_out() | {name: moment.isoformat() for name, moment in self.times.items()}

    def clean(self) -> None:
        fields = self.cleaned_data
        if zone := fields.pop("time_zone", None):
            for name in set(TIMES) & fields.keys():
                try:
                    fields[name] = from_input(fields[name], zone, self.times[name])
                except ValueError as error:
                    self.add_error(name, str(error))


class AddRound(Schedule):
    """Rounds never overlap. A round's results are shown as soon as it has closed and its last file is scored."""

    route, url_name, heading, button = f"{INSIDE}rounds/new/", "add-round", "New round", "Add round"

    def find(self, **keys: Any) -> None:
        last, now = self.challenge.rounds.last(), timezone.now()
        self.earliest = last.deadline + timedelta(seconds=1) if last else now
        opens_at = max(now, self.earliest)
        deadline = (opens_at + timedelta(days=30)).replace(second=0, microsecond=0)
        self.show(Round(opens_at=opens_at, deadline=deadline, live_board=self.challenge.has_live_slice))

    def clean(self) -> None:
        # The form shows no seconds, so the minute in which the last round closed means right after it.
        if self.cleaned_data.get("opens_at") == for_input(self.earliest, self.challenge.time_zone):
            self.times["opens_at"] = self.earliest
        super().clean()

    def obstacle(self) -> str:
        return rounds.why_no_more_rounds(self.challenge)

    def perform(self, **fields: Any) -> Done:
        round_ = rounds.add_round(self.challenge, self.user, **fields)
        return Done(f"{round_} is scheduled.", id=round_.number)


class EditRound(Schedule, OnRound, Edit):
    """A deadline can move until the round's results have been shown. Teams get an e-mail when it does."""

    route, url_name, heading = f"{INSIDE}rounds/<int:number>/edit/", "edit-round", "Change a round"

    def start_from(self, stored: dict[str, Any]) -> None:
        self.show(Round(**stored))

    def obstacle(self) -> str:
        return rounds.why_not_change(self.subject)

    def stored(self) -> dict[str, Any]:
        return dict(
            self.challenge.rounds.values(*TIMES, "daily_quota", "total_quota", "live_board").get(pk=self.subject.pk)
        )

    def shown(self, name: str, value: Any) -> str:
        return with_zone(value, self.challenge.time_zone) if name in TIMES else super().shown(name, value)

    def clean(self) -> None:
        # The form shows no seconds, so a time that was not touched is the one that the person saw.
        self.times = {name: datetime.fromisoformat(self.seen[name]) for name in TIMES}
        super().clean()

    def change(self, **changes: Any) -> Done:
        rounds.change_round(self.subject, self.user, **changes)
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

    def obstacle(self) -> str:
        return rounds.why_not_delete(self.subject)

    def perform(self, **fields: Any) -> Done:
        rounds.delete_round(self.subject, self.user)
        return Done("Deleted.")
