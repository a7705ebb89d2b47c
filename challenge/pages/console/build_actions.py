"""Upload source files for a worker to build. Only uploaded files are ever read: no path, no URL."""

import tomllib
from contextlib import suppress
from typing import Any

from django import forms
from django.core.exceptions import PermissionDenied
from django.core.files.base import ContentFile
from django.shortcuts import get_object_or_404

from challenge.pages.console.build_settings import named_files, settings_text
from challenge.refusal import Refused
from challenge.web.actions import INSIDE, ChallengeAction, Done, SeveralFiles, long_text
from challenge.workflows.builds import SETTINGS_FILE, request_build, why_not_build

EVIDENCE = [("any", "All but IEA and ND"), ("experimental", "Experimental codes only")]


class Building(ChallengeAction):
    def obstacle(self) -> str:
        return why_not_build(self.challenge)

    def start(
        self, files: list[Any], snapshot: dict[str, Any] | None = None, kept: dict[str, str] | None = None
    ) -> Done:
        build = request_build(self.challenge, self.user, filter(None, files), snapshot, kept)
        return Done("The files are stored.", build.get_absolute_url(), build.pk)


class Rebuilding(Building):
    def find(self, **keys: Any) -> None:
        self.subject = get_object_or_404(self.challenge.builds, pk=keys["build"])
        if not self.subject.can_be_repeated:
            raise PermissionDenied("Only a draft's build from uploaded files can be repeated.")


class BuildFromToml(Building):
    """Each path in the settings stands for the uploaded file of that name; its folders are ignored."""

    route, url_name, heading, button = (
        f"{INSIDE}builds/new/",
        "build-from-toml",
        "Build from a challenge.toml",
        "Upload and build",
    )
    settings = forms.FileField(label="challenge.toml")
    sources = SeveralFiles(label="The files that it names")

    def perform(self, **fields: Any) -> Done:
        # People select the whole folder, the settings among the rest.
        sources = [file for file in fields["sources"] if file.name != fields["settings"].name]
        fields["settings"].name = SETTINGS_FILE
        return self.start([fields["settings"], *sources])


class Rebuild(Rebuilding):
    """This makes a new build from the files that are stored already."""

    route, url_name, heading, button = f"{INSIDE}builds/<int:build>/again/", "rebuild", "Change a build", "Build again"
    settings = long_text("challenge.toml", rows=22)
    sources = SeveralFiles(
        label="More files",
        required=False,
        help_text="The settings must name each. It replaces a stored file of its name.",
    )

    def find(self, **keys: Any) -> None:
        super().find(**keys)
        self.initial["settings"] = settings_text(self.subject)

    def perform(self, **fields: Any) -> Done:
        # Settings that are not TOML fail in the build, which names the line.
        with suppress(tomllib.TOMLDecodeError):
            named = named_files(tomllib.loads(fields["settings"]))
            if unused := [file.name for file in fields["sources"] if file.name not in named]:
                raise Refused(f"The settings do not name {unused[0]}. Put its name in place of the old file's.", 400)
        settings = ContentFile(fields["settings"].encode(), SETTINGS_FILE)
        return self.start([settings, *fields["sources"]], kept=self.subject.sources)


class AddSnapshot(Building):
    """Every entry is scored on the annotations that are new in it. The results stay hidden until you reveal them."""

    route, url_name, heading, button = (
        f"{INSIDE}snapshots/new/",
        "add-snapshot",
        "Add a later snapshot",
        "Upload and score",
    )
    name = forms.SlugField(max_length=50, help_text="Such as 2027-10.")
    file = forms.FileField(label="Later annotations")
    ontology = forms.FileField(label="Later ontology", required=False, help_text="The one that those annotations use.")
    baseline = forms.FileField(
        label="Annotations at the deadline",
        required=False,
        help_text="With these, only what nobody could know at the deadline counts, and the set is labelled blind.",
    )
    evidence = forms.ChoiceField(choices=[("", "As in the challenge"), *EVIDENCE[1:]], required=False)

    def obstacle(self) -> str:
        return why_not_build(self.challenge, snapshot={})

    def perform(self, **fields: Any) -> Done:
        files = {key: fields[key] for key in ("file", "ontology", "baseline") if fields[key]}
        if "baseline" in files and files["baseline"].name == files["file"].name:
            files["baseline"].name = f"baseline-{files['baseline'].name}"
        snapshot = {"name": fields["name"]} | {key: file.name for key, file in files.items()}
        return self.start(
            list(files.values()), snapshot | ({"evidence": fields["evidence"]} if fields["evidence"] else {})
        )


class ConfirmSnapshot(Building):
    """Add a snapshot that looks older than the training annotations, because you know that it is later."""

    route, url_name = f"{INSIDE}builds/<int:build>/confirm/", "confirm-snapshot"
    heading, button = "Confirm a snapshot", "It is later: add it"

    def find(self, **keys: Any) -> None:
        self.subject = get_object_or_404(self.challenge.builds, pk=keys["build"], questioned=True)

    def obstacle(self) -> str:
        return why_not_build(self.challenge, self.subject.snapshot)

    def perform(self, **fields: Any) -> Done:
        return self.start([], self.subject.snapshot | {"surely_later": True}, self.subject.sources)
