"""Upload source files for a worker to build. Only uploaded files are ever read: no path, no URL."""

import re
from contextlib import suppress
from typing import Any

import tomli_w
from django import forms
from django.core.exceptions import PermissionDenied
from django.core.files.base import ContentFile
from django.shortcuts import get_object_or_404
from django.utils.text import slugify

from challenge.challenges.builds import SETTINGS_FILE, request_build
from challenge.challenges.models import Build
from challenge.storage import local_copy
from challenge.web.actions import INSIDE, ChallengeAction, Done, SeveralFiles, long_text
from scoring.errors import InputError
from scoring.evaluation.names import RANKINGS, WINS
from scoring.formats.text import read_lines

EVIDENCE = [("any", "All but IEA and ND"), ("experimental", "Experimental codes only")]
DATA_FIELDS = {"networks": "network", "properties": "properties", "matrices": "matrix"}


class Building(ChallengeAction):
    def start(self, files: list[Any], snapshot: dict[str, Any] | None = None, earlier: Build | None = None) -> Done:
        build = request_build(self.challenge, self.user, filter(None, files), snapshot, earlier)
        return Done("The files are stored.", build.get_absolute_url(), build.pk)


class BuildFromForm(Building):
    """Text files may be compressed. Afterwards you can change any setting without uploading them again."""

    route, url_name, heading, button = (
        f"{INSIDE}builds/form/new/",
        "build-from-form",
        "Build from source files",
        "Upload and build",
    )
    ontology = forms.FileField(help_text="OBO, OBO Graphs JSON, or OWL as RDF/XML.")
    annotations = forms.FileField(help_text="GAF, GPAD, or a table of gene and term.")
    evidence = forms.ChoiceField(choices=EVIDENCE, initial="any")
    gene = forms.ChoiceField(
        label="What counts as one gene",
        choices=[("id", "Each id in the annotations"), ("symbol", "Each symbol, with all its products")],
        initial="id",
    )
    identifiers = forms.FileField(required=False, help_text="A table of each gene's id and other names.")
    columns = forms.CharField(
        label="Columns of the identifier table",
        required=False,
        help_text="Numbers or headings, the id first, such as 1, 4, 5. Blank means all.",
    )
    networks = SeveralFiles(required=False, help_text="Gene, gene and an optional weight.")
    properties = SeveralFiles(required=False, help_text="Gene and property, such as a domain or phenotype.")
    matrices = SeveralFiles(required=False, help_text="Genes × numbers, with a header. PCL works too.")
    file_names = forms.BooleanField(
        label="Name the data sets after their files",
        required=False,
        help_text="Teams see these names, and one such as krogan2006 tells them which public data to match.",
    )
    held_out = forms.FloatField(label="Genes to hold out (%)", min_value=1, max_value=90, initial=10)
    live = forms.FloatField(label="Held-out genes that feed a live board (%)", min_value=0, max_value=90, initial=0)
    bins = forms.RegexField(
        r"^\d{1,9}([,\s]+\d{1,9})+$",
        label="Term sizes",
        initial="3, 11, 31, 101, 301",
        help_text="Each category runs from one number of training genes up to the next.",
    )
    rank_by = forms.ChoiceField(choices=list(RANKINGS.items()), initial=WINS)

    def perform(self, **fields: Any) -> Done:
        data = [
            (_data_name(file.name) if fields["file_names"] else f"{kind}-{number}", kind, file)
            for field, kind in DATA_FIELDS.items()
            for number, file in enumerate(fields[field], 1)
        ]
        settings: dict[str, Any] = {
            "title": self.challenge.title,
            "ontology": fields["ontology"].name,
            "annotations": {"file": fields["annotations"].name, "evidence": fields["evidence"], "gene": fields["gene"]},
            "split": {"held_out": fields["held_out"] / 100, "live": fields["live"] / 100},
            "terms": {"bins": list(map(int, re.findall(r"\d+", fields["bins"])))},
            "ranking": {"by": fields["rank_by"]},
            "data": [{"name": name, "kind": kind, "file": file.name} for name, kind, file in data],
        }
        if fields["identifiers"]:
            settings["identifiers"] = {"file": fields["identifiers"].name}
            if columns := [
                column.strip() for column in re.split(r"[,;]|(?<=\d) +(?=\d)", fields["columns"]) if column.strip()
            ]:
                settings["identifiers"]["columns"] = [int(one) if one.isdecimal() else one for one in columns]
        files = [fields[field] for field in ("ontology", "annotations", "identifiers")] + [file for *_, file in data]
        return self.start([ContentFile(tomli_w.dumps(settings).encode(), SETTINGS_FILE), *files])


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


class Rebuild(Building):
    """This makes a new build from the files that are stored already."""

    route, url_name, heading, button = f"{INSIDE}builds/<int:build>/again/", "rebuild", "Change a build", "Build again"
    settings = long_text("challenge.toml", rows=22)
    sources = SeveralFiles(
        label="More files", required=False, help_text="One with the name of a stored file takes its place."
    )

    def find(self, **keys: Any) -> None:
        self.subject = get_object_or_404(self.challenge.builds, pk=keys["build"])
        if not self.subject.can_be_repeated:
            raise PermissionDenied("Only a draft's build from uploaded files can be repeated.")
        # A failed build's settings may be no text at all, and then the form starts empty.
        with suppress(InputError), local_copy(SETTINGS_FILE, self.subject.sources[SETTINGS_FILE]) as path:
            self.initial["settings"] = "\n".join(line for _, line in read_lines(path))

    def perform(self, **fields: Any) -> Done:
        return self.start(
            [ContentFile(fields["settings"].encode(), SETTINGS_FILE), *fields["sources"]], earlier=self.subject
        )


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

    def perform(self, **fields: Any) -> Done:
        files = {key: fields[key] for key in ("file", "ontology", "baseline") if fields[key]}
        if "baseline" in files and files["baseline"].name == files["file"].name:
            files["baseline"].name = f"baseline-{files['baseline'].name}"
        snapshot = {"name": fields["name"]} | {key: file.name for key, file in files.items()}
        return self.start(
            list(files.values()), snapshot | ({"evidence": fields["evidence"]} if fields["evidence"] else {})
        )


def _data_name(file_name: str) -> str:
    stem = re.sub(r"(?i)(\.(tsv|csv|txt|tab|pcl|xlsx?|ods|gz|bz2|xz|zst|zip))+$", "", file_name)
    return slugify(stem.replace(".", "-"))[:50] or "data"
