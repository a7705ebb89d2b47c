"""Read a list of genes from outside the challenge, under any of their names."""

from collections.abc import Collection
from itertools import chain, islice, zip_longest
from pathlib import Path
from typing import TypedDict

from scoring.errors import InputError, quoted
from scoring.formats.headers import GENE_HEADING, SAMPLE_ROWS
from scoring.formats.records import ANSWERS
from scoring.formats.text import read_rows
from scoring.report.browser import Browser, Row

MOST_ROWS = 1_000_000


class GeneList(TypedDict):
    listed: list[str]
    tested: list[str] | None
    """The genes for which the source has an answer, or None if it speaks for all."""
    unmatched: list[str]
    """The names that fit no gene, or several."""


def read_gene_list(path: Path, browser: Browser) -> GeneList:
    """A gene a row, by any of its names; or every tested gene, with yes or no in another column."""
    genes, rows = _GeneNames(browser), read_rows(path)
    sample = list(islice(rows, SAMPLE_ROWS))
    gene_column, answer_column, start = _layout([cells for _, cells in sample], genes)
    answers: dict[str, bool] = {}
    unmatched, count = [], 0
    for count, (line, cells) in enumerate(chain(sample[start:], rows), 1):
        if count > MOST_ROWS:
            raise InputError(f"a gene list may have at most {MOST_ROWS:,} rows", path, line)
        others = dict(enumerate(cells))
        name = others.pop(gene_column, "")
        # A column of scores or classes may say that some genes do not belong, so it cannot be passed over.
        cell = next(filter(None, others.values()), "") if answer_column is None else others.get(answer_column, "")
        answer = True if answer_column is None and not cell else ANSWERS.get(cell.casefold())
        if answer is None:
            cause = f"{quoted(cell)} is not yes or no; give every gene one of those, or list the genes alone"
            raise InputError(cause, path, line)
        if not (gene := genes.find(name)):
            unmatched.append(name)
        elif answers.setdefault(gene, answer) != answer:
            raise InputError(f"{quoted(name)} is {gene}, which an earlier row gives the other answer", path, line)
    if 2 * len(unmatched) > count:
        cause = f"{len(unmatched):,} of {count:,} names fit no gene or several, such as {quoted(unmatched[0])}"
        raise InputError(cause, path)
    if not (listed := sorted(gene for gene, answer in answers.items() if answer)):
        raise InputError("no gene is listed", path)
    # With no gene on the other side, any overlap would be certain.
    tested = sorted(answers) if len(listed) < len(answers) else None
    return GeneList(listed=listed, tested=tested, unmatched=unmatched)


def unmatched_note(names: Collection[str]) -> str:
    examples = ", ".join(map(quoted, islice(names, 3)))
    return f"Names left out because they fit no gene or several: {len(names):,}, such as {examples}." if names else ""


class _GeneNames:
    """The builder's rule: the earliest tier wins, and letter case counts wherever a name matches exactly."""

    def __init__(self, browser: Browser) -> None:
        self.claims: dict[str, list[Row]] = {}
        for row in browser.all_names():
            self.claims.setdefault(row["name"].casefold(), []).append(row)

    def find(self, name: str) -> str | None:
        claims = self.claims.get(name.casefold(), [])
        claims = [row for row in claims if row["name"] == name] or claims
        tier = min((row["tier"] for row in claims), default=0)
        genes = {row["id"] for row in claims if row["tier"] == tier}
        return genes.pop() if len(genes) == 1 else None


def _layout(sample: list[list[str]], genes: _GeneNames) -> tuple[int, int | None, int]:
    """The column of the genes, that of the answers if there is one, and the number of title and header rows."""
    columns = list(zip_longest(*sample, fillvalue=""))
    if not columns:
        return 0, None, 0
    found = [[bool(genes.find(cell)) for cell in column] for column in columns]
    gene_column = max(range(len(columns)), key=lambda at: sum(found[at]))
    first = found[gene_column].index(True) if any(found[gene_column]) else 0
    answered = {
        at: sum(cell.casefold() in ANSWERS for cell in column) for at, column in enumerate(columns) if at != gene_column
    }
    answer_column = max((at for at in answered if answered[at]), key=answered.__getitem__, default=None)

    def is_heading(row: int) -> bool:
        if answer_column is None:
            return bool(GENE_HEADING.fullmatch(columns[gene_column][row]))
        return columns[answer_column][row].casefold() not in ANSWERS

    return gene_column, answer_column, max((row + 1 for row in range(first) if is_heading(row)), default=0)
