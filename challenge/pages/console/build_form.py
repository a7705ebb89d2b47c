"""Build from a form, and change such a build in the same form. Both write a challenge.toml."""

import re
from itertools import count
from typing import Any

import tomli_w
from django import forms
from django.core.files.base import ContentFile
from django.http import Http404
from django.utils.text import slugify

from challenge.pages.console.build_actions import EVIDENCE, Building, Rebuilding
from challenge.pages.console.build_settings import form_settings, named_files
from challenge.refusal import Refused
from challenge.web.actions import INSIDE, Done, SeveralFiles
from challenge.workflows.builds import SETTINGS_FILE
from scoring.measures.names import RANKINGS, WINS

SINGLE_FILES = ("ontology", "annotations", "identifiers")
DATA_FIELDS = {"networks": "network", "properties": "properties", "matrices": "matrix"}
DataSet = dict[str, str]


class BuildFromForm(Building):
    """Text files may be compressed. Afterwards you can change a setting or a file without uploading the rest again."""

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
        return self.build(fields, names={}, data=[], replacements=[], stored={})

    def build(
        self,
        fields: dict[str, Any],
        names: dict[str, str],
        data: list[DataSet],
        replacements: list[Any],
        stored: dict[str, str],
    ) -> Done:
        """The other arguments are what an earlier build leaves: its single files' names, data sets and sources."""
        files = [fields[field] for field in SINGLE_FILES if fields[field]] + replacements
        names = names | {field: fields[field].name for field in SINGLE_FILES if fields[field]}
        for field, kind in DATA_FIELDS.items():
            for file in fields[field]:
                name = _name_after(file.name) if fields["file_names"] else _free_name(kind, data)
                data = [*data, {"name": name, "kind": kind, "file": file.name}]
                files.append(file)
        used = [*names.values(), *(one["file"] for one in data)]
        if repeated := [file.name for file in files if used.count(file.name) > 1]:
            raise Refused(f"Two of the files are named {repeated[0]}. Rename one.", 400)
        settings = self._settings(fields, names, data)
        kept = {name: stored[name] for name in named_files(settings) & stored.keys()}
        return self.start([ContentFile(tomli_w.dumps(settings).encode(), SETTINGS_FILE), *files], kept=kept)

    def _settings(self, fields: dict[str, Any], names: dict[str, str], data: list[DataSet]) -> dict[str, Any]:
        settings: dict[str, Any] = {
            "title": self.challenge.title,
            "ontology": names["ontology"],
            "annotations": {"file": names["annotations"], "evidence": fields["evidence"], "gene": fields["gene"]},
            "split": {"held_out": fields["held_out"] / 100, "live": fields["live"] / 100},
            "terms": {"bins": list(map(int, re.findall(r"\d+", fields["bins"])))},
            "ranking": {"by": fields["rank_by"]},
            "data": data,
        }
        if "identifiers" in names:
            settings["identifiers"] = {"file": names["identifiers"]}
            if columns := list(filter(None, map(str.strip, re.split(r"[,;]|(?<=\d) +(?=\d)", fields["columns"])))):
                settings["identifiers"]["columns"] = [int(one) if one.isdecimal() else one for one in columns]
        return settings


class RebuildFromForm(Rebuilding, BuildFromForm):
    """This makes a new build. Choose a file only where you want another one."""

    route, url_name = f"{INSIDE}builds/<int:build>/form/again/", "rebuild-from-form"
    heading, button = "Change a build", "Build again"
    ontology = forms.FileField(required=False)
    annotations = forms.FileField(required=False)

    def find(self, **keys: Any) -> None:
        super().find(**keys)
        if not (settings := form_settings(self.subject)):
            raise Http404("This build did not come from the form. Change its challenge.toml instead.")
        self.names = {"ontology": settings["ontology"]}
        self.names |= {field: settings[field]["file"] for field in SINGLE_FILES[1:] if field in settings}
        self.data_sets: list[DataSet] = settings["data"]
        self.initial = {
            **{key: settings["annotations"][key] for key in ("evidence", "gene")},
            **{key: round(100 * share, 10) for key, share in settings["split"].items()},
            "columns": ", ".join(map(str, settings.get("identifiers", {}).get("columns", ()))),
            "bins": ", ".join(map(str, settings["terms"]["bins"])),
            "rank_by": settings["ranking"]["by"],
            "file_names": any(not re.fullmatch(rf"{one['kind']}-\d+", one["name"]) for one in self.data_sets),
        }
        self._offer_stored_files()

    def _offer_stored_files(self) -> None:
        for field, name in self.names.items():
            self.fields[field].help_text = f"Now {name}."
        for field in DATA_FIELDS:
            self.fields[field].label = f"More {field}"
        self.fields["file_names"].label = "Name added data sets after their files"
        before = list(self.fields)
        if "identifiers" in self.names:
            self.fields["without_identifiers"] = forms.BooleanField(label="Leave the identifiers out", required=False)
        for number, one in enumerate(self.data_sets, 1):
            label, now = f"Data set {one['name']}", f"Now {one['file']}."
            self.fields[f"data_{number}"] = forms.FileField(label=label, help_text=now, required=False)
            self.fields[f"without_{number}"] = forms.BooleanField(label=f"Leave {one['name']} out", required=False)
        self.order_fields([*before[: before.index("networks")], *list(self.fields)[len(before) :]])

    def perform(self, **fields: Any) -> Done:
        names = {field: name for field, name in self.names.items() if not fields.get(f"without_{field}")}
        data, replacements = [], []
        for number, one in enumerate(self.data_sets, 1):
            file = fields[f"data_{number}"]
            if file and fields[f"without_{number}"]:
                raise Refused(f"Either replace {one['name']} or leave it out.", 400)
            if not fields[f"without_{number}"]:
                data.append(one | {"file": file.name} if file else one)
                replacements += [file] if file else []
        return self.build(fields, names, data, replacements, self.subject.sources)


def _free_name(kind: str, data: list[DataSet]) -> str:
    taken = {one["name"] for one in data}
    return next(name for number in count(1) if (name := f"{kind}-{number}") not in taken)


def _name_after(file_name: str) -> str:
    stem = re.sub(r"(?i)(\.(tsv|csv|txt|tab|pcl|xlsx?|ods|gz|bz2|xz|zst|zip))+$", "", file_name)
    return slugify(stem.replace(".", "-"))[:50] or "data"
