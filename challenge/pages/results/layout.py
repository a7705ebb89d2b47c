"""Arrange disclosed rows for the pages. Numbers are formatted here because templates are slow at it."""

from collections.abc import Iterable
from itertools import groupby, pairwise
from typing import Any, NamedTuple

from django.utils.html import format_html
from django.utils.safestring import SafeString

from challenge.web.tags import decimal, percent
from scoring.core.categories import Category
from scoring.measures.names import ALL_TERMS, CAFA_MEASURES, LEAST_COVERAGE, MEASURES, WINS, merit_of, statistic_of

SHADES = 4


class Cell(NamedTuple):
    first: str
    second: str = ""
    shade: str = ""


def branches(categories: list[str]) -> list[tuple[str, list[tuple[str, str]]]]:
    """The column headings: each branch with its categories and their sizes."""
    grouped = groupby((name for name in categories if name != ALL_TERMS), lambda name: Category(name).branch)
    return [(branch, [(name, Category(name).sizes) for name in names]) for branch, names in grouped]


def grid(rows: list[dict[str, Any]], measure: str) -> list[dict[str, Any]]:
    """Each row gains `overall` and its `cells`. A shade compares an entry with the others in its column."""
    compared = [row for row in rows if row["standings"]]
    shown = [_by_branch(row["standings"]) if measure in CAFA_MEASURES else row["standings"] for row in compared]
    columns = list(zip(*((own[-1], *own[:-1]) for own in shown), strict=True))
    openings = _openings([column[0]["category"] for column in columns])
    for row, cells in zip(compared, zip(*(_column(one, measure) for one in columns), strict=True), strict=True):
        row |= {"overall": row["standings"][-1], "cells": _render(cells, openings)}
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
    for branch, group in groupby(standings[:-1], lambda standing: Category(standing["category"]).branch):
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
        if standing["coverage"] < LEAST_COVERAGE:
            return Cell("partial", percent(standing["coverage"]), "partial")
        if standing["rank"] is None or (measure != WINS and statistic not in standing):
            return Cell("–")
        if measure == WINS:
            wins, losses = standing["wins"], standing["losses"]
            return Cell(f"▲{wins:,}", f"▼{losses:,}", balance_shade(wins, losses, largest))
        value = standing[statistic]
        steps = round(SHADES * (merit_of(measure, value) - lowest) / (highest - lowest)) if highest > lowest else 0
        return Cell(decimal(value), shade=f"ahead-{steps}" if steps else "")

    return list(map(cell, standings))


def _openings(categories: list[str]) -> list[str]:
    """For each column, how a cell's tag ends after its shade."""
    branches = ["", *(Category(category).branch for category in categories)]
    return [
        format_html('{}" data-category="{}">', " opens-branch" * (own != before), category)
        for category, (before, own) in zip(categories, pairwise(branches), strict=True)
    ]


def _render(cells: tuple[Cell, ...], openings: list[str]) -> SafeString:
    # Cells hold only numbers and this module's own words.
    return SafeString(
        "".join(
            f'<td class="cell {cell.shade}{opening}{cell.first}<span>{cell.second}</span></td>'
            for cell, opening in zip(cells, openings, strict=True)
        )
    )
