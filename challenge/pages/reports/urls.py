from django.urls import URLPattern, path
from rest_framework.views import APIView

from challenge.pages.reports import actions, api, views
from challenge.web.actions import Action, actions_in

ACTIONS: list[type[Action]] = actions_in(actions)
CHALLENGE_PAGES: list[URLPattern] = [
    path("report/", views.report, name="report"),
    path("report/files/<path:file>", views.report_file, name="report-file"),
    path("curation/", views.curation, name="curation"),
    path("browse/", views.browse, name="browse"),
    path("browse/genes/<path:gene>/", views.gene, name="browse-gene"),
    path("browse/terms/<path:term>/", views.term, name="browse-term"),
    path("evidence/<path:term>/", views.evidence, name="evidence"),
    path("evidence-files/<int:evidence>/<path:file>", views.evidence_file, name="evidence-file"),
]
CHALLENGE_API: dict[str, type[APIView]] = {
    "report/": api.LatestReport,
    "report.zip": api.ReportFile,
    "report/tables/<str:table>/": api.ReportTable,
    "curation/": api.Shortlist,
    "curation/precision/": api.CuratedPrecision,
    "verdicts/": api.Verdicts,
    "browse/": api.Search,
    "browse/genes/<path:gene>/annotations/": api.GeneAnnotations,
    "browse/genes/<path:gene>/predictions/": api.GenePredictions,
    "browse/terms/<path:term>/genes/": api.TermGenes,
    "browse/terms/<path:term>/predictions/": api.TermPredictions,
    "browse/terms/<path:term>/curves/": api.TermCurves,
    "evidence/<path:term>/": api.TermEvidence,
    "evidence-tables/<int:evidence>/<str:table>/": api.EvidenceTable,
    "outside-lists/<path:term>/": api.Overlaps,
}
