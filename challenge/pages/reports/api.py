"""The report, curation and the browser as data."""

from functools import cached_property
from typing import Any

from django.http import FileResponse
from drf_spectacular.utils import OpenApiParameter, extend_schema, extend_schema_view
from rest_framework.request import Request

from challenge.disclosure import Need
from challenge.pages.reports import access
from challenge.pages.reports import serializers as emitted
from challenge.reports.curation import precision_range, with_verdicts
from challenge.reports.folders import folder_of
from challenge.reports.models import StoredDocument
from challenge.reports.outside import overlap_rows
from challenge.web.api import OPEN_TO_READ, Record, Route, Table
from challenge.web.downloads import returns_file, send_stored
from challenge.web.sending import StoredTable
from scoring.documents.document import read_rows_of
from scoring.report.curves import with_points


class LatestReport(Table):
    """The report that was last asked for, if any. For organizers and curators."""

    need, serializer_class = Need.CURATE, emitted.DocumentSerializer

    def rows(self) -> Any:
        return self.viewer().challenge.reports.all()[:1]


class ReportFile(Route):
    """The report as a self-contained folder. For organizers and curators."""

    need = Need.CURATE

    @returns_file
    def get(self, request: Request, slug: str) -> FileResponse:
        return send_stored(request, access.open_report(self.viewer(), "download").archive, f"{slug}-report.zip")


class DocumentTable(StoredTable):
    def document(self) -> StoredDocument:
        raise NotImplementedError

    @cached_property
    def _table(self) -> tuple[StoredDocument, dict[str, Any]]:
        document = self.document()
        return document, access.table_of(document, self.kwargs["table"])

    def header(self) -> list[str]:
        return list(self._table[1]["header"])

    def rows(self) -> Any:
        return range(self._table[1]["count"])

    def present(self, numbers: Any, /) -> Any:
        document, table = self._table
        return read_rows_of(folder_of(document), table, numbers[0], len(numbers)) if numbers else []


class ReportTable(DocumentTable):
    """One of the report's tables, each with columns of its own. For organizers and curators."""

    need = Need.CURATE

    def document(self) -> StoredDocument:
        return access.open_report(self.viewer(), self.kwargs["table"][:200])


class EvidenceTable(DocumentTable):
    """One of the tables of a term's evidence, each with columns of its own."""

    permission_classes = OPEN_TO_READ

    def document(self) -> StoredDocument:
        return access.open_evidence(self.viewer(), self.kwargs["evidence"], self.kwargs["table"])


class Shortlist(Table):
    """The top highly novel predictions of each category, with their verdicts. For organizers and curators."""

    need, serializer_class = Need.CURATE, emitted.CandidateSerializer

    def rows(self) -> Any:
        return _shortlist(self)


class CuratedPrecision(Record):
    """The range of precision that the verdicts on the top predictions imply. For organizers and curators."""

    need, serializer_class = Need.CURATE, emitted.PrecisionSerializer

    def record(self) -> Any:
        return precision_range(row["verdict"] for row in _shortlist(self))


def _shortlist(route: Route) -> list[dict[str, Any]]:
    viewer = route.viewer()
    return with_verdicts(viewer.challenge, access.open_browser(viewer, "curation").shortlist())


class Verdicts(Table):
    """Every verdict. For organizers and curators."""

    need, serializer_class = Need.CURATE, emitted.VerdictSerializer

    def rows(self) -> Any:
        viewer = self.viewer()
        viewer.open_analysis("verdicts")
        return viewer.challenge.verdicts.select_related("curator")


class Browsed(Table):
    permission_classes = OPEN_TO_READ


@extend_schema_view(get=extend_schema(parameters=[OpenApiParameter("search")]))
class Search(Browsed):
    """Genes by id, symbol or synonym, and terms by id or name."""

    serializer_class = emitted.MatchSerializer

    def rows(self) -> Any:
        search = self.request.query_params.get("search", "")
        return access.open_browser(self.viewer(), f"search {search[:200]}").search(search)


class GeneAnnotations(Browsed):
    """A gene's direct annotations when the challenge was built."""

    serializer_class = emitted.DirectAnnotationSerializer

    def rows(self) -> Any:
        browser, gene = access.open_gene(self.viewer(), self.kwargs["gene"])
        return browser.annotations(gene)


class GenePredictions(Browsed):
    """A gene's best new predictions."""

    serializer_class = emitted.PredictionSerializer

    def rows(self) -> Any:
        browser, gene = access.open_gene(self.viewer(), self.kwargs["gene"])
        return browser.predictions_of_gene(gene)


class TermGenes(Browsed):
    """The genes that had a term when the challenge was built."""

    serializer_class = emitted.KnownGeneSerializer

    def rows(self) -> Any:
        browser, term = access.open_term(self.viewer(), self.kwargs["term"])
        return browser.known_genes(term)


class TermPredictions(Browsed):
    """A term's best new predictions."""

    serializer_class = emitted.PredictionSerializer

    def rows(self) -> Any:
        browser, term = access.open_term(self.viewer(), self.kwargs["term"])
        return browser.predictions_of_term(term, access.PREDICTIONS_PER_TERM)


class TermCurves(Browsed):
    """Each entry's ROC and precision-recall curves for a term, on the held-out genes."""

    serializer_class, nested = emitted.CurvesSerializer, "points"

    def rows(self) -> Any:
        browser, self.term = access.open_term(self.viewer(), self.kwargs["term"])
        return browser.curves(self.term)

    def present(self, rows: Any, /) -> Any:
        return [
            row
            | {"points": [{"curve": one, "x": x, "y": y} for one in ("roc", "precision_recall") for x, y in row[one]]}
            for row in with_points(rows, self.term["negatives"])
        ]


class TermEvidence(Browsed):
    """A term's evidence, if it was asked for."""

    serializer_class = emitted.DocumentSerializer

    def rows(self) -> Any:
        viewer = self.viewer()
        _, term = access.open_term(viewer, self.kwargs["term"])
        return access.current_report(viewer).evidence.filter(term=term["id"]).order_by("pk")


class Overlaps(Browsed):
    """The overlap of a term's predictions with each outside gene list, among unannotated genes."""

    serializer_class = emitted.OverlapSerializer

    def rows(self) -> Any:
        viewer = self.viewer()
        return overlap_rows(viewer.challenge, *access.open_term(viewer, self.kwargs["term"]))
