"""The pages of studies, and of a leaderboard's robustness."""

from typing import Any

from django.contrib.auth.decorators import login_not_required
from django.http import Http404, HttpRequest, HttpResponse
from django.utils.http import urlencode

from challenge.disclosure import Need, look_up
from challenge.studies import store
from challenge.studies.access import find_study, open_findings
from challenge.studies.disclosed import Row, open_robustness
from challenge.studies.models import Analysis
from challenge.studies.robustness import QUIET_MINUTES, failed_lately, is_due
from challenge.web.pages import challenge_page, paged
from scoring.documents.presentation import ABOUT, FIGURES, cell_text, heading
from scoring.measures.names import ranking_rule
from scoring.robustness.pairs import DRAWS, LEAST_STUDIED, RANDOM, SHARES

ROWS_SHOWN, ENTRIES_SHOWN = 48, 15
HIDINGS = {RANDOM: "At random", LEAST_STUDIED: "Least-studied genes first"}
PERCENTS = {f"{100 * share:.0f}": share for share in SHARES}
# By the name in the query: a label, the default, and each choice's title.
SWITCHES = {
    "hiding": ("Hide", RANDOM, HIDINGS),
    "share": ("Share", "50", {percent: f"{percent}%" for percent in PERCENTS}),
    "order": ("Order by", "keeps_order", {"keeps_order": "Rank", "keeps_auprc_order": "Mean AUPRC"}),
}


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
    table, about = store.load_table(analysis.tables[name]), ABOUT[name]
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


def _range(column: str, record: Row) -> str:
    """A value's range goes under it, since two more columns for each would not fit the page."""
    ends = [record.get(f"{column}_{end}") for end in ("low", "high")]
    return "" if None in ends else " to ".join(cell_text(column, end) for end in ends)


@login_not_required
def robustness(request: HttpRequest, slug: str, number: int, set: str) -> HttpResponse:
    viewer = look_up(request.user, slug)
    found = open_robustness(viewer, number, set)
    chosen = {name: request.GET.get(name, default) for name, (_, default, _) in SWITCHES.items()}
    if any(chosen[name] not in titles for name, (_, _, titles) in SWITCHES.items()):
        raise Http404("There is no such view.")
    way, page = [chosen["hiding"], PERCENTS[chosen["share"]]], paged(request, found.later())
    pairs = found.present_pairs(pair for pair in found.pairs(ENTRIES_SHOWN) if pair[:2] == way)
    switches = [
        (label, [(f"?{urlencode(chosen | {name: key})}", title, key == chosen[name]) for key, title in titles.items()])
        for name, (label, _, titles) in SWITCHES.items()
    ]
    return challenge_page(
        request,
        viewer,
        "studies/robustness.html",
        board=found.board,
        hidden=not viewer.everyone_sees(found.board),
        measured=found.measured is not None,
        due=is_due(found.board),
        failed=failed_lately(viewer.challenge),
        quiet_minutes=QUIET_MINUTES,
        summary=[row | {"title": HIDINGS[row["hiding"]]} for row in found.summary()],
        switches=switches,
        matrix=_matrix(list(pairs), chosen["order"]),
        page=page,
        later=list(found.present(page)),
        draws=DRAWS,
        rule=ranking_rule(viewer.challenge.rank_by),
        most=ENTRIES_SHOWN,
    )


def _matrix(pairs: list[Row], order: str) -> list[Row]:
    """The entries against each other. Pairs come in the leaderboard's order."""
    names = {row[key]: row[label] for row in pairs for key, label in (("entry", "name"), ("other", "other_name"))}
    kept = {frozenset((row["entry"], row["other"])): row[order] for row in pairs}

    def cell(share: float | None) -> Row:
        doubt = 0 if share is None else sum(share < bound for bound in (0.95, 0.8, 0.65, 0.5))
        return {"share": share, "shade": f"behind-{doubt}" if doubt else ""}

    return [
        {"name": names[one], "cells": [cell(kept.get(frozenset((one, other)))) for other in names]} for one in names
    ]
