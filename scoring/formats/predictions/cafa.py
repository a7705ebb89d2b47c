"""Read a CAFA prediction file: rows of target, term and score."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, suppress
from functools import lru_cache
from itertools import chain, islice, repeat
from pathlib import Path
from typing import Any, NamedTuple, Protocol

import numpy as np

from scoring.core.arrays import Bools, Floats, Ints
from scoring.core.arrow import as_numpy
from scoring.core.axis import UNKNOWN
from scoring.errors import InputError, quoted
from scoring.formats.annotations import TERM_ID
from scoring.formats.cafa_inputs import NOT_CURRENT, log
from scoring.formats.filler import check_filler
from scoring.formats.lines import Lines
from scoring.formats.numbers import BLANKS, is_number
from scoring.formats.predictions.batches import Batch, batched, joined, parse_pairs, split_after
from scoring.formats.predictions.layout import PairLayout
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
# The lines without a score that CAFA allows after its opening ones.
CAFA_LINE = rb"END\n|[^\s,;]+[\t ,;]Text[\t ,;]"
# These two take the file's separator.
BLANK_OR_COMMENT = rb' *"?[#!]|[\s%b]*$'
PLAIN_ROW = rb'[^\s,;"]+%b\w+:[^\s,;"]+%b[0-9.][0-9.eE+-]*\n'
NO_TRUTH, NO_SCORE = "the target has no ground truth", "no term and score, as in a header or CAFA's own lines"
OTHER_CASE = "the target is in the ground truth only in another letter case"


class TermLookup(Protocol):
    def positions(self, ids: list[str], /) -> Ints: ...


class ScoredRows(NamedTuple):
    """One element for each row, in any order."""

    targets: np.ndarray[Any, Any]
    terms: np.ndarray[Any, Any]
    values: np.ndarray[Any, Any]
    """Scores, or their levels."""

    def take(self, rows: Ints | Bools | slice) -> ScoredRows:
        return ScoredRows(self.targets[rows], self.terms[rows], self.values[rows])


class ParsedColumns(NamedTuple):
    """Names, and each row's place among them."""

    targets: list[str]
    target_codes: np.ndarray[Any, Any]
    terms: list[str]
    term_codes: np.ndarray[Any, Any]
    scores: Floats
    unscored: int = 0


class ParsedLines(NamedTuple):
    """What some lines of a file gave."""

    scored: ScoredRows
    skipped: Counter[str]
    most_pairs: int
    """Rows beyond this many must be repeats."""


type ParsedBatch = tuple[int, list[ParsedLines]]


class PredictionReader:
    def __init__(
        self,
        ontology: TermLookup,
        targets: dict[str, int],
        map_batches: Callable[[Callable[[Batch], ParsedBatch], Iterable[Batch]], Iterator[ParsedBatch]],
        to_levels: Callable[[Floats], np.ndarray[Any, Any]] | None = None,
    ) -> None:
        """`map_batches` is a `map` that may use threads. Without `to_levels`, the scores themselves are kept."""
        self.ontology, self.targets, self.map_batches, self.to_levels = ontology, targets, map_batches, to_levels
        self._folded = {target.casefold() for target in targets}
        self._is_term = lru_cache(1 << 16)(lambda name: ontology.positions([name])[0] != UNKNOWN)

    def read(self, path: Path) -> ScoredRows:
        """The rows whose target has ground truth and whose term is current. The others are counted in the log."""
        parts, skipped, rows, pairs = [], Counter[str](), 0, 0
        for last_line, batch in self._batches(path):
            for part in batch:
                Limit.CELLS.check(rows := rows + len(part.scored.terms), path)
                parts.append(part.scored)
                skipped += part.skipped
                pairs += part.most_pairs
            check_filler(last_line, pairs, path, last_line)
        for reason, count in skipped.items():
            (log.info if reason in (NO_TRUTH, NO_SCORE) else log.warning)(
                f"{path}: passed over {count:,} rows: {reason}"
            )
        return ScoredRows(*map(np.concatenate, zip(*parts, strict=True)))

    def _batches(self, path: Path) -> Iterator[ParsedBatch]:
        """The parts of each batch of lines, with the number of its last one; 0 for a workbook."""
        start = leading_bytes(path)
        Limit.UPLOAD_BYTES.check(path.stat().st_size, path)
        if is_workbook(path, start):
            yield 0, [self._placed(self._by_row(iter(read_rows(path)), path))]
            return
        with closing(read_blocks(path)) as blocks:
            first = next(blocks, Block(1, 1, b"\n"))
            sample = [decode(line).strip() for _, line in islice(first.lines(), 200)]
            sample = [line for line in sample if not line.startswith(COMMENT_MARKS)]
            separator = find_separator([line for line in sample if ":" in line] or sample)

            def parse(batch: Batch) -> ParsedBatch:
                return batch[-1].last_line, list(map(self._placed, self._columns(batch, separator, path)))

            # CAFA's opening lines, or a header, then slow down only a few rows.
            opening, rest = split_after(first, first.first_line + len(sample) - 1)
            yield from self.map_batches(parse, chain([[opening]], batched(chain([rest], blocks), BLOCKS_AT_ONCE)))

    def _columns(self, batch: Batch, separator: str, path: Path) -> list[ParsedColumns]:
        """A few odd lines must not send a whole batch the slow way."""

        def by_row(lines: Lines) -> ParsedColumns:
            texts = zip(lines.numbers.tolist(), lines.texts.to_pylist(), strict=True)
            return self._by_row(((number, split_cells(decode(text[:-1]), separator)) for number, text in texts), path)

        with suppress(ValueError):
            return [_in_bulk(joined(batch), separator)]
        mark = separator.encode()
        _, filled = Lines.of(*batch).split(BLANK_OR_COMMENT % mark)
        unscored, rows = filled.split(CAFA_LINE)
        with suppress(ValueError):
            return [_in_bulk(rows.joined(), separator)._replace(unscored=len(unscored))]
        plain, odd = rows.split(PLAIN_ROW % (mark, mark))
        with suppress(ValueError):
            return [_in_bulk(plain.joined(), separator)._replace(unscored=len(unscored)), by_row(odd)]
        columns = by_row(rows)
        return [columns._replace(unscored=columns.unscored + len(unscored))]

    def _by_row(self, rows: Iterator[tuple[int, list[str]]], path: Path) -> ParsedColumns:
        targets: dict[str, int] = {}
        terms: dict[str, int] = {}
        codes, scores, unscored = [], [], 0
        for line, cells in rows:
            if not any(cells) or cells[0].startswith(COMMENT_MARKS):
                continue
            if len(cells) < 3:
                cells = " ".join(cells).split()
            score = self._score(cells, path, line)
            if score is None:
                unscored += 1
            else:
                codes += [targets.setdefault(cells[0], len(targets)), terms.setdefault(cells[1], len(terms))]
                scores.append(score)
        target_codes, term_codes = np.array(codes, np.int64).reshape(-1, 2).T
        return ParsedColumns(list(targets), target_codes, list(terms), term_codes, np.array(scores), unscored)

    def _score(self, cells: list[str], path: Path, line: int) -> float | None:
        term = "".join(cells[1:2])
        if not self._is_term(term) and not (TERM_ID.fullmatch(term) and is_number("".join(cells[2:3]))):
            return None
        if len(cells) < 3 or not cells[0]:
            raise InputError("expected a target, a term and a score", path, line)
        if cells[2] in BLANKS:
            return None
        if not is_number(cells[2]) or np.isnan(score := float(cells[2].replace(",", "."))):
            raise InputError(f"the score {quoted(cells[2])} is not a number", path, line)
        if not 0 <= score <= 1:
            raise InputError(f"the score {score} is outside [0, 1]", path, line)
        if cells[2] == "0" and "".join(cells[3:4]).isdecimal():
            raise InputError("a decimal comma splits this score over two cells; use a point", path, line)
        return score

    def _placed(self, columns: ParsedColumns) -> ParsedLines:
        names = list(map(str.strip, columns.targets))
        named = np.fromiter(map(self.targets.get, names, repeat(UNKNOWN)), np.int32, len(names))
        terms = self.ontology.positions(columns.terms).astype(np.int32).take(columns.term_codes)
        scored = ScoredRows(named.take(columns.target_codes), terms, columns.scores)
        skipped = Counter({NO_SCORE: columns.unscored})
        if not (usable := (scored.targets != UNKNOWN) & (terms != UNKNOWN)).all():
            rows_of = np.bincount(columns.target_codes)
            for at in np.flatnonzero(named == UNKNOWN).tolist():
                skipped[OTHER_CASE if names[at].casefold() in self._folded else NO_TRUTH] += int(rows_of[at])
            skipped[NOT_CURRENT] = int(np.count_nonzero(~usable & (scored.targets != UNKNOWN)))
            scored = scored.take(usable)
        values = self.to_levels(scored.values) if self.to_levels else scored.values
        return ParsedLines(
            scored._replace(values=values), skipped, min(len(columns.scores), len(names) * len(columns.terms))
        )


def _in_bulk(data: bytes, separator: str) -> ParsedColumns:
    """Raises ValueError unless every line is exactly a target, a term and a score."""
    targets, terms, cells = parse_pairs(data, PairLayout(separator, header_line=0, width=3, gene=0, term=1, score=2))
    scores, blank = as_numpy(cells)
    names = targets.dictionary.to_pylist()
    if blank is not None or not (scores.min() >= 0 and scores.max() <= 1):
        raise ValueError("a score is missing or out of range")
    if any(not name.strip() or name.lstrip().startswith(COMMENT_MARKS) for name in names):
        raise ValueError("a comment, or a row without a target")
    return ParsedColumns(
        names, as_numpy(targets.indices)[0], terms.dictionary.to_pylist(), as_numpy(terms.indices)[0], scores
    )
