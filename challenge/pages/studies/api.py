from collections.abc import Sequence
from functools import cached_property
from typing import Any

from django.core.files.storage import default_storage
from django.http import FileResponse, Http404
from rest_framework import serializers
from rest_framework.request import Request

from challenge.disclosure import Need
from challenge.pages.studies.access import find_study, open_findings
from challenge.storage.tables import load_table
from challenge.studies import store
from challenge.web.api import PlainRows, Route, Serializer, Table
from challenge.web.downloads import returns_file
from challenge.web.sending import StoredTable, send_file
from scoring.formats.standards import standard_table
from scoring.formats.tables import OutputTable


class WorkSerializer(Serializer):
    id = serializers.IntegerField()
    state = serializers.CharField()
    problem = serializers.CharField()
    created_at = serializers.DateTimeField()
    notes = serializers.SerializerMethodField()

    def get_notes(self, work: Any) -> str:
        return "\n".join(work.notes)


class StudySerializer(WorkSerializer):
    name = serializers.CharField()
    term = serializers.CharField()
    term_name = serializers.CharField()


class AnalysisSerializer(WorkSerializer):
    kind = serializers.CharField()
    about = serializers.CharField()
    tables = serializers.SerializerMethodField(help_text="Their names, separated by spaces.")
    figures = serializers.SerializerMethodField(help_text="Their names, separated by spaces.")

    def get_tables(self, analysis: Any) -> str:
        return " ".join(sorted(analysis.tables))

    def get_figures(self, analysis: Any) -> str:
        return " ".join(sorted(analysis.figures))


class TierSerializer(Serializer):
    number = serializers.IntegerField()
    name = serializers.CharField()
    source = serializers.CharField()  # type: ignore[assignment]
    added = serializers.IntegerField()
    positives = serializers.IntegerField()
    negatives = serializers.IntegerField()
    created_at = serializers.DateTimeField()


class StandardGeneSerializer(PlainRows):
    gene = serializers.CharField()
    status = serializers.CharField(help_text="A tier's name, negative or withheld.")


class Studies(Table):
    """The challenge's gold standards. For organizers and curators."""

    need, serializer_class = Need.CURATE, StudySerializer

    def rows(self) -> Any:
        return self.viewer().challenge.studies.all()


class StudyTiers(Table):
    """Each tier, and the size of the version that it ends."""

    need, serializer_class = Need.CURATE, TierSerializer

    def rows(self) -> Any:
        return find_study(self.viewer(), self.kwargs["study"]).tiers.all()


class StudyStandard(Table):
    """The gold standard, as `funcarena standards` reads it."""

    need, serializer_class = Need.CURATE, StandardGeneSerializer

    def rows(self) -> Any:
        viewer = self.viewer()
        study = find_study(viewer, self.kwargs["study"])
        viewer.open_analysis_of_all_sets(study)
        return standard_table(store.load_standard(study.standard)).records() if study.standard else []


class StudyAnalyses(Table):
    """The runs of the methods, the scoring of the entries, and the assays, the newest first."""

    need, serializer_class = Need.CURATE, AnalysisSerializer

    def rows(self) -> Any:
        study = find_study(viewer := self.viewer(), self.kwargs["study"])
        # Their notes hold results.
        viewer.open_analysis_of_all_sets(f"{study}: its analyses")
        return study.analyses.defer("inputs")


class StudyTable(StoredTable):
    """One table of an analysis. In place of an id, `methods` or `entries` gives the newest."""

    need = Need.CURATE

    @cached_property
    def table(self) -> OutputTable:
        analysis = open_findings(self.viewer(), self.kwargs["study"], self.kwargs["analysis"])
        if self.kwargs["finding"] not in analysis.tables:
            raise Http404("The analysis has no such table.")
        return load_table(analysis.tables[self.kwargs["finding"]])

    def header(self) -> Sequence[str]:
        return self.table.header

    def rows(self) -> Any:
        return self.table.rows

    def present(self, rows: Any, /) -> Any:
        return self.table._replace(rows=rows).records()


class StudyFigure(Route):
    """One figure of an analysis, such as `curves.svg` or `curves.pdf`."""

    need = Need.CURATE

    @returns_file
    def get(self, request: Request, slug: str, study: int, analysis: str, drawing: str) -> FileResponse:
        figures = open_findings(self.viewer(), study, analysis).figures
        if drawing not in figures:
            raise Http404("The analysis has no such figure.")
        return send_file(default_storage.open(figures[drawing]), drawing)
