from django.contrib.auth.decorators import login_not_required
from django.http import Http404, HttpRequest, HttpResponse
from django.utils.http import urlencode

from challenge.disclosure import look_up
from challenge.pages.robustness.rows import Row, open_robustness
from challenge.robustness.measuring import QUIET_MINUTES, failed_lately, is_due
from challenge.web.pages import challenge_page, paged
from scoring.measures.names import ranking_rule
from scoring.robustness.pairs import DRAWS, LEAST_STUDIED, RANDOM, SHARES

ENTRIES_SHOWN = 15
HIDINGS = {RANDOM: "At random", LEAST_STUDIED: "Least-studied genes first"}
PERCENTS = {f"{100 * share:.0f}": share for share in SHARES}
# By the name in the query: a label, the default, and each choice's title.
SWITCHES = {
    "hiding": ("Hide", RANDOM, HIDINGS),
    "share": ("Share", "50", {percent: f"{percent}%" for percent in PERCENTS}),
    "order": ("Order by", "keeps_order", {"keeps_order": "Rank", "keeps_auprc_order": "Mean AUPRC"}),
}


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
        "robustness/robustness.html",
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
