"""Arrange disclosed rows for the pages. Numbers are formatted here because templates are slow at it."""

from collections.abc import Iterable
from itertools import groupby, pairwise
from typing import Any, NamedTuple

from django.utils.html import format_html_join
from django.utils.safestring import SafeString

from challenge.web.templatetags.site import decimal, percent
from scoring.evaluation.names import ALL_TERMS, CAFA_MEASURES, LEAST_COVERAGE, MEASURES, WINS, merit_of, statistic_of
from scoring.folder.release import split_category

SHADES = 4


class Cell(NamedTuple):
    category: str
    first: str
    second: str = ""
    shade: str = ""


def branches(categories: list[str]) -> list[tuple[str, list[tuple[str, str]]]]:
    """The column headings: each branch with its categories and their sizes."""
    grouped = groupby((name for name in categories if name != ALL_TERMS), lambda name: split_category(name)[0])
    return [(branch, [(name, split_category(name)[1]) for name in names]) for branch, names in grouped]


def grid(rows: list[dict[str, Any]], measure: str) -> list[dict[str, Any]]:
    """Each row gains `overall` and its `cells`. A shade compares an entry with the others in its column."""
    compared = [row for row in rows if row["standings"]]
    shown = [_by_branch(row["standings"]) if measure in CAFA_MEASURES else row["standings"] for row in compared]
    columns = [_column(column, measure) for column in zip(*shown, strict=True)]
    for row, cells in zip(compared, zip(*columns, strict=True), strict=True):
        row |= {"overall": row["standings"][-1], "cells": _render((cells[-1], *cells[:-1]))}
    return rows


def measure_table(standings: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """Each standing gains `means`, its cells, and `cafa`: whether those end with CAFA's measures."""
    cafa = any("fmax" in standing for standing in standings)
    names = list(map(statistic_of, MEASURES | CAFA_MEASURES if cafa else MEASURES))
    return [
        standing
        | {"means": number_cells(map(standing.get, names)), "cafa": cafa}
        | {"partial": standing["coverage"] < LEAST_COVERAGE}
        for standing in standings
    ]


def number_cells(values: Iterable[object]) -> SafeString:
    # A number's text needs no escaping.
    return SafeString("".join(f'<td class="number">{decimal(value)}</td>' for value in values))


def balance_shade(wins: int, losses: int, largest: int) -> str:
    steps = round(SHADES * abs(wins - losses) / largest) if largest else 0
    return f"{'ahead' if wins > losses else 'behind'}-{steps}" if steps else ""


def _by_branch(standings: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """One standing for each branch, and `all`. The categories of a branch share its CAFA measures."""
    merged = []
    for branch, group in groupby(standings[:-1], lambda standing: split_category(standing["category"])[0]):
        # The entry is compared in a branch if it is in any of its categories.
        fullest = max(group, key=lambda standing: (standing["rank"] is not None, standing["coverage"]))
        merged.append(fullest | {"category": branch})
    return [*merged, standings[-1]]


def _column(standings: tuple[dict[str, Any], ...], measure: str) -> list[Cell]:
    ranked = [standing for standing in standings if standing["rank"] is not None]
    largest = max((abs(standing["wins"] - standing["losses"]) for standing in ranked), default=0)
    statistic = statistic_of(measure)
    values = [merit_of(measure, standing[statistic]) for standing in ranked if statistic in standing]
    lowest, highest = min(values, default=0), max(values, default=0)

    def cell(standing: dict[str, Any]) -> Cell:
        category = standing["category"]
        if standing["coverage"] < LEAST_COVERAGE:
            return Cell(category, "partial", percent(standing["coverage"]), "partial")
        if standing["rank"] is None or (measure != WINS and statistic not in standing):
            return Cell(category, "–")
        if measure == WINS:
            wins, losses = standing["wins"], standing["losses"]
            return Cell(category, f"▲{wins:,}", f"▼{losses:,}", balance_shade(wins, losses, largest))
        value = standing[statistic]
        steps = round(SHADES * (merit_of(measure, value) - lowest) / (highest - lowest)) if highest > lowest else 0
        return Cell(category, decimal(value), shade=f"ahead-{steps}" if steps else "")

    return list(map(cell, standings))


def _render(cells: tuple[Cell, ...]) -> SafeString:
    in_branch = ["", *(split_category(cell.category)[0] for cell in cells)]
    marked = (
        (cell.shade + " opens-branch" * (own != before), cell.category, cell.first, cell.second)
        for cell, (before, own) in zip(cells, pairwise(in_branch), strict=True)
    )
    return format_html_join("", '<td class="cell {}" data-category="{}">{}<span>{}</span></td>', marked)
