"""What organizers and curators can do in a study."""

import re
from collections.abc import Collection
from functools import cached_property
from typing import Any

from django import forms
from django.shortcuts import get_object_or_404
from django.urls import reverse

from challenge.challenges.archives import open_built
from challenge.challenges.models import TruthSet
from challenge.disclosure import Need
from challenge.pages.studies.access import find_study
from challenge.refusal import Refused, refuse_if
from challenge.reports.curation import confirmed_genes
from challenge.storage.files import local_copy, own_name
from challenge.storage.tables import load_table
from challenge.studies import services
from challenge.studies.models import Analysis, Study
from challenge.web.actions import INSIDE, ChallengeAction, Done
from challenge.web.edits import Edit
from scoring.errors import InputError, quoted
from scoring.formats.account import Account
from scoring.formats.standards import read_confirmed, unused_rows
lazy from anonymize.sets.knowledge import challenge_naming
lazy from anonymize.sets.standards import current_term, gained_genes
lazy from scoring.core.ontology import Ontology
lazy from scoring.formats.ontologies.read import read_ontology

IN_STUDY = f"{INSIDE}studies/<int:study>/"
# A list of genes is read while its sender waits.
MOST_LIST_BYTES = 2 << 20


class StartStudy(ChallengeAction):
    """Attach a gold standard for one term. The three methods are trained on it, and every entry is scored on it."""

    route, url_name, heading, button = f"{INSIDE}studies/new/", "start-study", "Start a study", "Start"
    need, returns_to = Need.CURATE, "studies"
    name = forms.SlugField(max_length=50, help_text="Such as mitochondria.")
    term = forms.CharField(
        max_length=500, help_text="Its id or its whole name, such as GO:0007005 or mitochondrion organization."
    )
    file = forms.FileField(
        label="Gold standard",
        required=False,
        help_text="A list with one gene a line, which becomes the first tier; or the columns gene and status, "
        "which is a tier's name, negative or withheld. With a list or no file, the challenge's own annotations "
        "give a tier and the negatives.",
    )
    withhold = forms.CharField(
        label="Terms to withhold", required=False, max_length=500, help_text="By id. Their genes count neither way."
    )

    def obstacle(self) -> str:
        return services.why_no_study(self.challenge)

    def clean_term(self) -> str:
        return self._term_id(self.cleaned_data["term"])

    def clean_withhold(self) -> list[str]:
        return list(map(self._term_id, re.findall(r"[^\s,;]+", self.cleaned_data["withhold"])))

    def _term_id(self, term: str) -> str:
        # A draft is refused later. The challenge's own ids spare reading the ontology.
        if not self.challenge.published or term in open_built(self.challenge).release.terms.names:
            return term
        try:
            return current_term(self._ontology, term)
        except InputError as error:
            raise forms.ValidationError(f"{error.cause}.") from None

    @cached_property
    def _ontology(self) -> Ontology:
        return read_ontology(open_built(self.challenge).release.path / "ontology.obo")

    def perform(self, **fields: Any) -> Done:
        study = services.start_study(self.challenge, self.user, **fields)
        return Done("Your request for a study was received.", study.get_absolute_url(), study.pk)


class StudyAction(ChallengeAction):
    need = Need.CURATE

    def find(self, **keys: Any) -> None:
        self.study = find_study(self.viewer, keys["study"])
        self.subject = f"{self.study.name}, {self.study.term}"

    def back(self) -> str:
        return self.study.get_absolute_url()


class RemoveStudy(StudyAction):
    """Its standard, assays and analyses are deleted. A curator can remove only one that could not be started."""

    route, url_name, heading, button = f"{IN_STUDY}remove/", "remove-study", "Remove a study", "Remove"
    irreversible = True

    def obstacle(self) -> str:
        allowed = self.viewer.organizes or self.study.state == Study.State.FAILED
        return "" if allowed else "Only an organizer can remove a study, unless it could not be started."

    def perform(self, **fields: Any) -> Done:
        refuse_if(self.obstacle())
        services.remove_study(self.study, self.user)
        return Done(f"The study {self.study.name} was removed.", reverse("studies", args=[self.challenge.slug]))


class AddTier(StudyAction):
    """The genes become positive from this version on. The methods retrain, and every entry is scored again."""

    route, url_name, heading, button = f"{IN_STUDY}tiers/new/", "add-tier", "Add a tier", "Add the tier"
    irreversible = True
    name = forms.CharField(max_length=50, help_text="Such as round 1.")
    source = forms.ChoiceField(
        label="Its genes", initial="file", help_text="One of: file, curators, assay:ID or set:NAME."
    )
    file = forms.FileField(required=False, help_text="One gene a line, or the verdicts that funcarena assay wrote.")

    def find(self, **keys: Any) -> None:
        super().find(**keys)
        assays = self.study.analyses.filter(kind__in=Analysis.ASSAYS, state=Analysis.State.DONE)
        later = self.challenge.sets.filter(kind=TruthSet.Kind.PROSPECTIVE)
        self.sources = {
            "file": "From a file",
            **{f"assay:{assay.pk}": f"Confirmed by the assay {assay.about}" for assay in assays},
            "curators": "Marked true by curators",
            **{f"set:{truth.name}": f"Gained in the snapshot {truth.name}" for truth in later},
        }
        self.fields["source"].choices = list(self.sources.items())  # type: ignore[attr-defined]
        # That text is for the API's documentation; the page shows the choices themselves.
        self.fields["source"].help_text = ""

    def perform(self, **fields: Any) -> Done:
        source, file = fields["source"], fields["file"]
        if (source == "file") != bool(file):
            raise Refused("Either choose a file and “From a file”, or another source and no file.", 400)
        genes, notes = self._from_file(file) if file else self._from_site(*source.partition(":")[::2])
        origin = f"The file {file.name}" if file else self.sources[source]
        added = services.add_tier(self.study, self.user, fields["name"], genes, origin)
        return Done(" ".join([f"Newly positive genes: {added:,} of {len(genes):,}.", *notes]))

    def _from_file(self, file: Any) -> tuple[Collection[str], list[str]]:
        if file.size > MOST_LIST_BYTES:
            raise Refused(f"A list of genes may have up to {MOST_LIST_BYTES:,} bytes.", 413)
        try:
            with local_copy(own_name(file), file) as path:
                genes = read_confirmed(account := Account("", path), challenge_naming(open_built(self.challenge)))
        except InputError as error:
            raise Refused(str(error), 400) from None
        return genes, unused_rows(account)

    def _from_site(self, kind: str, key: str) -> tuple[Collection[str], list[str]]:
        built = open_built(self.challenge)
        if kind == "assay":
            verdicts, naming = (
                load_table(self.study.analyses.get(pk=key).tables["verdicts"]),
                challenge_naming(built),
            )
            found = {row["gene"]: naming(row["gene"]) for row in verdicts.records() if row["confirmed"] == "yes"}
            if lost := [name for name, genes in found.items() if len(genes) != 1]:
                cause = (
                    f"{len(lost):,} confirmed names fit no gene of the challenge, or several, such as {quoted(lost[0])}"
                )
                raise Refused(f"{cause}. Correct the assay's file, or add the tier from a list.")
            return {gene for genes in found.values() for gene in genes}, []
        if self.study.term not in built.release.terms.names:
            raise Refused(f"{self.study.term} is not among the challenge's terms. Add the tier from a file.")
        if kind == "set":
            return gained_genes(built, key, self.study.term), []
        return confirmed_genes(self.challenge, self.study.term), []


class AddAssay(StudyAction):
    """A worker gives each gene a verdict. Nothing joins the standard until you add the confirmed genes as a tier."""

    route, url_name, heading, button = f"{IN_STUDY}assays/new/", "add-assay", "Add an assay", "Upload and analyse"
    assay = forms.ChoiceField(choices=[(kind.value, kind.label) for kind in Analysis.ASSAYS])
    file = forms.FileField(
        label="Measurements",
        help_text="CSV or a workbook. Petite frequency: gene, petite, total. "
        "Growth curves: plate, medium, well, gene, time, density.",
    )
    layout = forms.FileField(
        required=False,
        help_text="For growth curves without a gene column: plate, well and gene, as in the plates table.",
    )
    wild_type = forms.CharField(required=False, max_length=100, help_text="Its name, if that is not WT or wild type.")

    def perform(self, **fields: Any) -> Done:
        if fields["layout"] and fields["assay"] != Analysis.Kind.GROWTH:
            raise Refused("A layout goes only with growth curves.", 400)
        assay = services.add_assay(self.study, self.user, fields.pop("assay"), **fields)
        return Done("The measurements were received. They are listed under Analyses.", id=assay.pk)


class RemoveAssay(StudyAction):
    """Its files and verdicts are deleted, and its genes can go on plates again. A tier that was made from it stays."""

    route, url_name = f"{IN_STUDY}assays/<int:assay>/remove/", "remove-assay"
    heading, button, need, irreversible = "Remove an assay", "Remove", Need.ORGANIZE, True

    def find(self, **keys: Any) -> None:
        super().find(**keys)
        self.subject = get_object_or_404(self.study.analyses, pk=keys["assay"], kind__in=Analysis.ASSAYS)

    def perform(self, **fields: Any) -> Done:
        services.remove_assay(self.subject, self.user)
        return Done("The assay was removed.")


class PlanPlates(StudyAction, Edit):
    """The methods run again, and their ensemble fills new plates with genes that no assay here has tested."""

    route, url_name, heading, button = f"{IN_STUDY}plan/", "plan-plates", "Plan the next plates", "Plan"
    plates = forms.IntegerField(min_value=1, max_value=50, help_text="Each has 12 mutants six times, and 24 wild type.")
    controls = forms.IntegerField(label="Positive controls on each plate", min_value=0, max_value=11)
    expression = forms.CharField(
        label="Expression data",
        required=False,
        help_text="The names of the matrices that MEFIT and SPELL use. Blank means all.",
    )

    def stored(self) -> dict[str, Any]:
        return dict(self.challenge.studies.values(*self.fields).get(pk=self.study.pk))

    def start_from(self, stored: dict[str, Any]) -> None:
        self.initial = stored | {"expression": self.shown("expression", stored["expression"])}

    def shown(self, name: str, value: Any) -> str:
        return ", ".join(value) if name == "expression" else super().shown(name, value)

    def clean_expression(self) -> list[str]:
        names = re.findall(r"[^\s,;]+", self.cleaned_data["expression"])
        matrices = [name for name, kind in open_built(self.challenge).release.data_kinds.items() if kind == "matrix"]
        if set(names) - set(matrices):
            raise forms.ValidationError(f"The release's matrices are: {', '.join(matrices) or 'none'}.")
        return names

    def unchanged(self) -> Done:
        return self.change()

    def change(self, **changes: Any) -> Done:
        services.plan_plates(self.study, self.user, **changes)
        return Done("The plan was saved. Its run is listed under Analyses.")
