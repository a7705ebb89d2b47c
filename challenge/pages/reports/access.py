"""Open what the jobs have made, for those whom the disclosure policy admits."""

from typing import Any

from django.http import Http404
from django.shortcuts import get_object_or_404

from challenge.disclosure import Viewer
from challenge.reports.folders import folder_of
from challenge.reports.models import Evidence, Report, StoredDocument
from scoring.documents.document import read_contents
from scoring.report.browser import Browser, Row

PREDICTIONS_PER_TERM = 100


def current_report(viewer: Viewer) -> Report:
    if not (report := viewer.challenge.reports.current()):
        raise Http404("The organizers have not made the report yet.")
    return report


def open_report(viewer: Viewer, what: str) -> Report:
    """For a viewer who curates. A report covers every set, hidden or not."""
    report = current_report(viewer)
    viewer.open_analysis_of_all_sets(f"{report}: {what}")
    return report


def open_browser(viewer: Viewer, what: str) -> Browser:
    """It holds real names and held-out results, and nothing of any prospective set."""
    viewer.open_analysis(what)
    return Browser(folder_of(current_report(viewer)))


def open_gene(viewer: Viewer, id_: str) -> tuple[Browser, Row]:
    browser = open_browser(viewer, f"gene {id_[:200]}")
    if not (gene := browser.gene(id_)):
        raise Http404("This is not one of the challenge's genes.")
    return browser, gene


def open_term(viewer: Viewer, id_: str) -> tuple[Browser, Row]:
    browser = open_browser(viewer, f"predictions of {id_[:200]}")
    if not (term := browser.term(id_)):
        raise Http404("This is not one of the challenge's terms.")
    return browser, term


def open_evidence(viewer: Viewer, evidence_id: int, what: str) -> Evidence:
    viewer.open_analysis(f"evidence {evidence_id}: {what[:200]}")
    return get_object_or_404(current_report(viewer).evidence.filter(state=Evidence.State.DONE), pk=evidence_id)


def table_of(document: StoredDocument, name: str) -> dict[str, Any]:
    for block in read_contents(folder_of(document))["blocks"]:
        if block["kind"] == "table" and block["name"] == name:
            return block
    raise Http404("There is no such table.")
