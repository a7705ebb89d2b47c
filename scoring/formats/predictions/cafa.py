"""Read a CAFA prediction file. Unlike an entry to a challenge, it may name unknown targets and repeat a pair."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from functools import lru_cache, partial
from itertools import chain, islice, repeat
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from scoring.core.arrays import Bools, Floats, Ints
from scoring.core.arrow import as_numpy
from scoring.core.axis import UNKNOWN
from scoring.core.ontology import Ontology
from scoring.errors import InputError, quoted
from scoring.formats.annotations import TERM_ID
from scoring.formats.cafa_inputs import NOT_CURRENT, log
from scoring.formats.filler import check_filler
from scoring.formats.lines import Lines
from scoring.formats.numbers import BLANKS, is_number, to_number
from scoring.formats.predictions.batches import Batch, batched, parse_pairs, split_after
from scoring.formats.predictions.layout import PairLayout
from scoring.formats.predictions.matrix import ScoreCells, Store, check_range
from scoring.formats.predictions.parser import MapBatches, Parser
from scoring.formats.text import (
    COMMENT_MARKS,
    Block,
    decode,
    find_separator,
    leading_bytes,
    read_blocks,
    read_rows,
    split_cells,
)
from scoring.formats.workbooks import is_workbook
from scoring.limits import Limit

# Each distinct name is looked up once in a batch, so larger batches look up fewer.
BLOCKS_AT_ONCE = 4
ROWS_AT_ONCE = 1 << 16
# The lines without a score that CAFA allows after its opening ones.
CAFA_LINE = rb"END\n|[^\s,;]+[\t ,;]Text[\t ,;]"
# These two take the file's separator.
BLANK_OR_COMMENT = rb' *"?[#!]|[\s%b]*$'
PLAIN_ROW = rb'(?:[^\s,;"]+|"[^\s,;"]+")%b(?:\w+:[^\s,;"]+|"\w+:[^\s,;"]+")%b%b\n'
# This takes the other decimal mark, if there can be one.
NUMBER = rb"\d+(?:[.%b]\d*)?(?:[eE][+-]?\d+)?"
NO_TRUTH, NO_SCORE = "the target has no ground truth", "no term and score, as in a header or CAFA's own lines"
OTHER_CASE = "the target is in the ground truth only in another letter case"


class ScoredRows(NamedTuple):
    """One element for each row, in any order."""

    targets: np.ndarray[Any, Any]
    terms: np.ndarray[Any, Any]
    values: np.ndarray[Any, Any]
    """Scores, or their levels."""

    def take(self, rows: Ints | Bools | slice) -> ScoredRows:
        return ScoredRows(self.targets[rows], self.terms[rows], self.values[rows])


class CafaPolicy(NamedTuple):
    ontology: Ontology
    targets: dict[str, int]
    to_levels: Callable[[Floats], np.ndarray[Any, Any]] | None = None
    """Without it, the scores themselves are kept."""


def read_cafa(path: Path, policy: CafaPolicy, map_batches: MapBatches) -> ScoredRows:
    """The rows whose target has ground truth and whose term is current. The others are counted in the log."""
    start = leading_bytes(path)
    Limit.UPLOAD_BYTES.check(path.stat().st_size, path)
    if is_workbook(path, start):
        parser = CafaParser(path, "\t", policy)
        parser.read(batched(parser.rewritten(read_rows(path)), ROWS_AT_ONCE), map_batches)
        return parser.finish()
    with closing(read_blocks(path)) as blocks:
        first = next(blocks, Block(1, 1, b"\n"))
        sample = [decode(line).strip() for _, line in islice(first.lines(), 200)]
        sample = [line for line in sample if not line.startswith(COMMENT_MARKS)]
        parser = CafaParser(path, find_separator([line for line in sample if ":" in line] or sample), policy)
        # CAFA's opening lines, or a header, then slow down only a few rows.
        opening, rest = split_after(first, first.first_line + len(sample) - 1)
        parser.read(chain([[opening]], batched(chain([rest], blocks), BLOCKS_AT_ONCE)), map_batches)
    return parser.finish()


class CafaParser(Parser):
    def __init__(self, path: Path, separator: str, policy: CafaPolicy) -> None:
        super().__init__(path, separator, width=3)
        self.policy, self.layout = policy, PairLayout(separator, header_line=0, width=3, gene=0, term=1, score=2)
        self._folded = {target.casefold() for target in policy.targets}
        self._is_term = lru_cache(1 << 16)(lambda name: policy.ontology.positions([name])[0] != UNKNOWN)
        self._parts = [self._leveled(ScoredRows(np.empty(0, np.int32), np.empty(0, np.int32), np.empty(0)))]
        self._skipped, self._rows, self._most_pairs = Counter[str](), 0, 0
        # Threads append to it, which needs no lock.
        self._unscored: list[int] = []

    def score_cells(self, cells: list[str]) -> list[str]:
        return cells[2:]

    def parse(self, data: bytes) -> Store:
        targets, terms, cells = parse_pairs(data, self.layout)
        scores, names = ScoreCells.of(cells), list(map(str.strip, targets.dictionary.to_pylist()))
        check_range(scores.values)
        if scores.blank is not None or any(not name or name.startswith(COMMENT_MARKS) for name in names):
            raise ValueError("a comment, or a row without a target or a score")
        named = np.fromiter(map(self.policy.targets.get, names, repeat(UNKNOWN)), np.int32, len(names))
        placed = self.policy.ontology.positions(terms.dictionary.to_pylist()).astype(np.int32)
        codes = as_numpy(targets.indices)[0]
        rows = ScoredRows(named.take(codes), placed.take(as_numpy(terms.indices)[0]), scores.values)
        skipped = Counter[str]()
        if not (usable := (rows.targets != UNKNOWN) & (rows.terms != UNKNOWN)).all():
            rows_of = np.bincount(codes)
            for at in np.flatnonzero(named == UNKNOWN).tolist():
                skipped[OTHER_CASE if names[at].casefold() in self._folded else NO_TRUTH] += int(rows_of[at])
            skipped[NOT_CURRENT] = int(np.count_nonzero(~usable & (rows.targets != UNKNOWN)))
            rows = rows.take(usable)
        return partial(self._store, self._leveled(rows), skipped, min(len(codes), len(names) * len(placed)))

    def rows_of(self, batch: Batch) -> Lines:
        """Only the odd lines go through Python, so a few of them do not slow a whole batch."""
        mark = self.separator.encode()
        unscored, rows = Lines.of(*batch).split(BLANK_OR_COMMENT % mark)[1].split(CAFA_LINE)
        self._unscored.append(len(unscored))
        plain, odd = rows.split(PLAIN_ROW % (mark, mark, NUMBER % (b"" if mark == b"," else b",")))
        texts = zip(odd.numbers.tolist(), odd.texts.to_pylist(), strict=True)
        return plain.followed_by(
            list(self.rewritten((number, split_cells(decode(text[:-1]), self.separator)) for number, text in texts))
        )

    def rewritten(self, rows: Iterable[tuple[int, list[str]]]) -> Iterator[Block]:
        """The rows that have a score, each as a line of exactly three cells."""
        unscored = 0
        for line, cells in rows:
            if not any(cells) or cells[0].startswith(COMMENT_MARKS):
                continue
            if len(cells) < 3:
                cells = " ".join(cells).split()
            if self._has_score(cells, line):
                names = ('"{}"'.format(name.replace("\n", " ").replace('"', '""')) for name in cells[:2])
                yield Block(line, line, f"{self.separator.join([*names, repr(to_number(cells[2]))])}\n".encode())
            else:
                unscored += 1
        self._unscored.append(unscored)

    def check_limits(self, last_line: int) -> None:
        Limit.CELLS.check(self._rows, self.path)
        # Rows beyond the pairs of the names that were met must be repeats.
        check_filler(last_line, self._most_pairs, self.path, last_line)

    def finish(self) -> ScoredRows:
        for reason, count in (Counter({NO_SCORE: sum(self._unscored)}) + self._skipped).items():
            tell = log.info if reason in (NO_TRUTH, NO_SCORE) else log.warning
            tell(f"{self.path}: passed over {count:,} rows: {reason}")
        return ScoredRows(*map(np.concatenate, zip(*self._parts, strict=True)))

    def _has_score(self, cells: list[str], line: int) -> bool:
        term = "".join(cells[1:2])
        if not self._is_term(term) and not (TERM_ID.fullmatch(term) and is_number("".join(cells[2:3]))):
            return False
        if len(cells) < 3 or not cells[0]:
            raise InputError("expected a target, a term and a score", self.path, line)
        if cells[2] in BLANKS:
            return False
        if not is_number(cells[2]) or np.isnan(to_number(cells[2])):
            raise InputError(f"the score {quoted(cells[2])} is not a number", self.path, line)
        if cells[2] == "0" and "".join(cells[3:4]).isdecimal():
            raise InputError("a decimal comma splits this score over two cells; use a point", self.path, line)
        return True

    def _leveled(self, rows: ScoredRows) -> ScoredRows:
        return rows._replace(values=self.policy.to_levels(rows.values)) if self.policy.to_levels else rows

    def _store(self, rows: ScoredRows, skipped: Counter[str], most_pairs: int) -> None:
        self._parts.append(rows)
        self._skipped += skipped
        self._rows += len(rows.terms)
        self._most_pairs += most_pairs
