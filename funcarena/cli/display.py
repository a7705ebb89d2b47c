"""What the commands print."""

import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import Any

from rich import box
from rich.console import Console
from rich.table import Column, Table
from rich.text import Text

from scoring.measures.names import ALL_TERMS, CAFA_MEASURES, LEAST_COVERAGE
lazy from scoring.built.overview import overview
lazy from scoring.built.private import BuiltChallenge
lazy from scoring.core.categories import Category
lazy from scoring.core.sets import EvaluationSet
lazy from scoring.leaderboard.receipt import Receipt
lazy from scoring.leaderboard.standings import Standing

MEANS = {"mean_auc": "AUC", "mean_p20r": "P20R", "mean_auprc": "AUPRC"}


def console(*, stderr: bool = False) -> Console:
    # Without markup, a name like [bold] stays text. A pipe has no width to fit.
    screen = Console(stderr=stderr, markup=False, highlight=False, emoji=False)
    if not screen.is_terminal:
        screen.width = 200
    return screen


@contextmanager
def steps() -> Iterator[Callable[[str], None]]:
    """A spinner that names the current step, or one line for each step where that cannot be shown."""
    screen, start = console(stderr=True), time.monotonic()
    if screen.is_terminal:
        with screen.status("") as status:
            yield lambda step: status.update(Text(step))
    else:
        yield lambda step: screen.print(f"[{time.monotonic() - start:5.1f} s] {step}")


def show_table(title: str, header: Iterable[str], rows: Iterable[Iterable[object]], left: int = 1) -> None:
    """The first `left` columns are text, the others numbers."""
    columns = [
        Column(name, justify="left" if at < left else "right", overflow="fold") for at, name in enumerate(header)
    ]
    table = Table(*columns, box=box.SIMPLE_HEAD, pad_edge=False, show_edge=False)
    for row in rows:
        table.add_row(*(f"{cell:,}" if isinstance(cell, int) else str(cell) for cell in row))
    screen = console()
    screen.print(f"\n{title}", style="bold")
    screen.print(table)


def show_build(built: BuiltChallenge) -> None:
    facts, accounts = overview(built), built.manifest["accounts"]
    show_table(
        "Rows of each input",
        ["input", "rows", *(outcome for outcome, _ in accounts[0]["totals"])],
        ([account["title"], account["rows"], *(rows for _, rows in account["totals"])] for account in accounts),
    )
    print("\nRows that were not used as they stand")
    for account in accounts:
        for detail in account["details"]:
            examples = ", ".join(f"line {line} {text!r}" for line, text in detail["examples"][:2])
            print(f"  {account['title']}: {detail['rows']:,} {detail['outcome']}, {detail['reason']} ({examples})")
    show_table("Terms", ["category", "terms"], facts["categories"])
    show_table(
        "Evaluation sets",
        ["set", "genes", "positive pairs", "scorable terms"],
        ([s["name"] + " (blind)" * s["blind"], s["genes"], s["positives"], s["scorable"]] for s in facts["sets"]),
    )
    scan = built.manifest["leak_scan"]
    print(f"\nLeak scan: nothing found in {scan['cells']:,} cells, against {scan['names']:,} real names.")
    print(f"Give teams {built.release.path}, and keep {built.private} to yourself.")


def show_receipt(name: str, receipt: Receipt) -> None:
    print(f"{name} is valid: {receipt['scores']:,} scores ({receipt['form']}).")
    show_coverage(name, receipt)
    if all(share == 1 for _, share in receipt["coverage"]):
        print("It attempts every term.")
        return
    rows = ([category, f"{share:.0%}", "partial" * (share < LEAST_COVERAGE)] for category, share in receipt["coverage"])
    show_table("Terms attempted", ["category", "coverage", ""], rows)


def show_means(results: Iterable[dict[str, Any]]) -> None:
    """A submission's own results, as the API gives them."""
    rows = ([one["set"], *(_decimal(one["standings"][-1].get(name)) for name in MEANS)] for one in results)
    show_table("Means over all terms", ["set", *MEANS.values()], rows)


def show_coverage(name: str, receipt: Receipt) -> None:
    """The genes, cells and terms that play no part in a file's results."""
    _show_genes(name, receipt)
    if receipt["blank_cells"]:
        print(f"{name}: {receipt['blank_cells']:,} empty or NA cells score 0.")
    if receipt["ignored_scores"]:
        examples = ", ".join(map(repr, receipt["ignored_terms"]))
        print(
            f"{name}: {receipt['ignored_scores']:,} scores are of terms outside the challenge, such as {examples}. "
            "They count only in Fmax and Smin, for the challenge's terms above them."
        )


def _show_genes(name: str, receipt: Receipt) -> None:
    if "held_out_genes" not in receipt:
        return
    held_out, training = receipt["held_out_genes"], receipt["training_genes"]
    print(
        f"{name} scores {held_out['scored']:,} of {held_out['total']:,} held-out genes, "
        f"and {training['scored']:,} of {training['total']:,} training genes."
    )
    if held_out["share"] < LEAST_COVERAGE:
        print(
            f"Warning: {name} scores {'under half' if held_out['scored'] else 'none'} of the held-out genes. "
            "Entries are ranked on those, and the ones without scores tie. A row of zeros, or one that only repeats "
            "a default, is no score. The release's genes.tsv marks the held-out genes."
        )


def show_leaderboard(truth: EvaluationSet, standings: list[Standing]) -> None:
    overall = [row for row in standings if row.category == ALL_TERMS]
    overall.sort(key=lambda row: (row.rank is None, row.rank or 0, row.entry))
    rows = (
        [
            row.rank or ("partial" if row.partial else "–"),
            row.entry,
            *("–" if count is None else count for count in (row.wins, row.losses)),
            _decimal(row.statistics.get("mean_auc")),
            "–".join(map(_decimal, row.auc_range)) if row.auc_range else "–",
            *(_decimal(row.statistics.get(name)) for name in ("mean_p20r", "mean_auprc")),
        ]
        for row in overall
    )
    title = f"{truth.name}{' (blind)' * truth.blind}: {len(truth.genes):,} genes, {overall[0].terms:,} scorable terms"
    show_table(title, ["rank", "entry", "wins", "losses", "mean AUC", "95% range", "P20R", "AUPRC"], rows, left=2)
    _show_cafa(truth.name, [row.entry for row in overall], standings)


def _show_cafa(set_name: str, entries: list[str], standings: list[Standing]) -> None:
    found = {
        (row.entry, Category(row.category).branch): row.statistics for row in standings if "fmax" in row.statistics
    }
    if branches := list(dict.fromkeys(branch for _, branch in found)):
        rows = (
            [title, entry, *(_decimal(found[entry, branch][name]) for branch in branches)]
            for name, title in CAFA_MEASURES.items()
            for entry in entries
        )
        header = ["measure", "entry", *(branch or "mean" for branch in branches)]
        show_table(f"{set_name}: CAFA's measures", header, rows, left=2)


def _decimal(value: float | None) -> str:
    return "–" if value is None else f"{value:.3f}"
