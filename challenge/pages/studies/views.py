"""The pages of studies."""

from typing import Any

from django.http import HttpRequest, HttpResponse

from challenge.disclosure import Need, look_up
from challenge.pages.studies.access import find_study, open_findings
from challenge.storage.tables import load_table
from challenge.studies.models import Analysis
from challenge.web.pages import challenge_page, paged
from scoring.documents.presentation import ABOUT, FIGURES, cell_text, heading

ROWS_SHOWN = 48


def studies(request: HttpRequest, slug: str) -> HttpResponse:
    viewer = look_up(request.user, slug, Need.CURATE)
    page = paged(request, viewer.challenge.studies.prefetch_related("tiers"))
    return challenge_page(request, viewer, "studies/studies.html", page=page)


def study(request: HttpRequest, slug: str, study: int) -> HttpResponse:
    viewer = look_up(request.user, slug, Need.CURATE)
    shown = find_study(viewer, study)
    analyses = list(shown.analyses.defer("inputs"))
    context = {
        "page": paged(request, analyses),
        "ready": {one.kind for one in analyses if one.state == Analysis.State.DONE},
        "waiting": shown.pending or any(one.pending for one in analyses),
    }
    return challenge_page(request, viewer, "studies/study.html", study=shown, **context)


def analysis(request: HttpRequest, slug: str, study: int, analysis: str) -> HttpResponse:
    viewer = look_up(request.user, slug, Need.CURATE)
    shown = open_findings(viewer, study, analysis)
    newer = shown.study.analyses.filter(kind=shown.kind, pk__gt=shown.pk).exclude(kind__in=Analysis.ASSAYS)
    return challenge_page(
        request,
        viewer,
        "studies/analysis.html",
        study=shown.study,
        analysis=shown,
        outdated=newer.exists(),
        sections=[section for name in ABOUT if name in shown.tables and (section := _section(shown, name))],
        files=sorted(name for name in shown.tables if name not in ABOUT),
    )


def _section(analysis: Analysis, name: str) -> dict[str, Any] | None:
    table, about = load_table(analysis.tables[name]), ABOUT[name]
    figures = [(stem, FIGURES[stem]) for stem in about.figures if f"{stem}.svg" in analysis.figures]
    if not table.rows and not figures:
        return None
    ends = {f"{column}_{end}" for column in table.header for end in ("low", "high")}
    columns, records = about.shown([one for one in table.header if one not in ends]), table.records(ROWS_SHOWN)
    numeric = [not any(isinstance(record[column], str) for record in records) for column in columns]
    return {
        "name": name,
        "about": about,
        "figures": figures,
        "count": len(table.rows),
        "header": list(zip(map(heading, columns), numeric, strict=True)),
        "rows": [
            [
                (cell_text(one, record[one]), _range(one, record), kind)
                for one, kind in zip(columns, numeric, strict=True)
            ]
            for record in records
        ],
    }


def _range(column: str, record: dict[str, Any]) -> str:
    """A value's range goes under it, since two more columns for each would not fit the page."""
    ends = [record.get(f"{column}_{end}") for end in ("low", "high")]
    return "" if None in ends else " to ".join(cell_text(column, end) for end in ends)
