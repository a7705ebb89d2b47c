"""Map every name that a file may use to one gene."""

from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import chain, islice
from typing import NamedTuple

from anonymize.config import Identifiers
from scoring.errors import InputError
from scoring.formats.account import Account, RowFate
from scoring.formats.headers import GENE_HEADING, SAMPLE_ROWS, pass_over
from scoring.formats.text import Row, read_rows, split_list

# A name's tier is its column's place in the identifier table, or one of these, which come last.
FILE_ID, FILE_SYMBOL, FILE_SYNONYM = 1000, 1001, 1002


class NameMatch(NamedTuple):
    """The genes that carry a name in the earliest tier that has it."""

    tier: int
    genes: frozenset[str]

    @property
    def gene(self) -> str | None:
        return next(iter(self.genes)) if len(self.genes) == 1 else None


NO_MATCH = NameMatch(FILE_SYNONYM + 1, frozenset())


class GeneNames:
    def __init__(self) -> None:
        self.entries: set[tuple[str, str, int]] = set()
        self._exact: dict[str, NameMatch] = {}

    def add(self, name: str, gene: str, tier: int) -> None:
        if name and (name, gene, tier) not in self.entries:
            self.entries.add((name, gene, tier))
            self._exact[name] = _better(self._exact.get(name, NO_MATCH), NameMatch(tier, frozenset([gene])))
            self.__dict__.pop("_folded", None)

    def add_all(self, names: str, gene: str, tier: int) -> None:
        for name in split_list(names):
            self.add(name, gene, tier)

    def exact(self, name: str) -> NameMatch:
        return self._exact.get(name, NO_MATCH)

    def find(self, name: str) -> NameMatch:
        """Letter case is ignored only where no name matches exactly."""
        return self._exact.get(name) or self._folded.get(name.casefold(), NO_MATCH)

    def find_any(self, symbol: str, others: Iterable[str]) -> NameMatch:
        """The best match among one gene's names. Within a tier, its symbol counts before its synonyms."""
        own, best = self.find(symbol), NO_MATCH
        for name in others:
            best = _better(best, self.find(name.strip()))
        return own if own.tier <= best.tier else best

    @cached_property
    def _folded(self) -> dict[str, NameMatch]:
        folded: dict[str, NameMatch] = {}
        for name, match in self._exact.items():
            folded[name.casefold()] = _better(folded.get(name.casefold(), NO_MATCH), match)
        return folded


def enter_failure(account: Account, match: NameMatch, line: int, name: str) -> None:
    if match.genes:
        account.add(RowFate.AMBIGUOUS, "the name fits several genes", line, name)
    else:
        account.add(RowFate.UNMAPPED, "no gene has this name", line, name)


def read_identifiers(settings: Identifiers, account: Account) -> GeneNames:
    names, seen = GeneNames(), set()
    columns, rows = _columns(settings, account)
    for line, cells in rows:
        gene, *others = (cells[column] if column < len(cells) else "" for column in columns)
        if not gene:
            account.add(RowFate.FILTERED, "no id", line, " ".join(cells[:3]))
            continue
        account.add(
            *((RowFate.MERGED, "the id has an earlier row") if gene in seen else (RowFate.USED, "")), line, gene
        )
        seen.add(gene)
        names.add(gene, gene, 0)
        for tier, cell in enumerate(others, 1):
            names.add_all(cell, gene, tier)
    account.require_half_mapped()
    return names


def _columns(settings: Identifiers, account: Account) -> tuple[list[int], Iterator[Row]]:
    """The positions of the listed columns, and the rows below the header if there is one."""
    rows = read_rows(settings.file)
    sample = list(islice(rows, SAMPLE_ROWS))
    width = max((len(row.cells) for row in sample), default=1)
    wanted = settings.columns or list(range(1, width + 1))
    headings = {column.casefold() for column in wanted if isinstance(column, str)}

    def is_header(cells: list[str]) -> bool:
        if headings:
            return headings <= {cell.casefold() for cell in cells}
        return any(map(GENE_HEADING.fullmatch, cells[:1]))

    start = next((at + 1 for at, row in enumerate(sample[:5]) if is_header(row.cells)), 0)
    if headings and not start:
        raise InputError(f"no header has the columns {', '.join(sorted(headings))}", settings.file)
    pass_over(sample[:start], account)
    header = [cell.casefold() for cell in sample[start - 1].cells] if start else []
    columns = [header.index(column.casefold()) if isinstance(column, str) else column - 1 for column in wanted]
    if max(columns) >= width:
        raise InputError(
            f"identifiers.columns asks for column {max(columns) + 1}, but there are {width}", settings.file
        )
    return columns, chain(sample[start:], rows)


def _better(first: NameMatch, second: NameMatch) -> NameMatch:
    if first.tier == second.tier:
        return NameMatch(first.tier, first.genes | second.genes)
    return first if first.tier < second.tier else second
