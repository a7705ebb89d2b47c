"""The one reader of predictions in text: batches of lines are parsed in parallel and stored in order."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from scoring.errors import InputError, quoted
from scoring.formats.lines import Lines
from scoring.formats.numbers import first_failing, parse_numbers
from scoring.formats.predictions.batches import Batch, joined
from scoring.formats.predictions.layout import scored_lines
from scoring.formats.predictions.matrix import BatchRowError, Store
from scoring.formats.text import decode, split_cells
from scoring.threads import threaded_map

type MapBatches = Callable[[Callable[[Batch], tuple[Batch, Store]], Iterable[Batch]], Iterator[tuple[Batch, Store]]]


class Parser(ABC):
    """A subclass is a policy: which lines count, and what becomes of unknown names and repeated pairs."""

    def __init__(self, path: Path, separator: str, width: int) -> None:
        self.path, self.separator, self.width = path, separator, width

    @abstractmethod
    def parse(self, data: bytes) -> Store:
        """Parse and check lines; return the step that stores them. Raises ValueError at any flaw."""

    @abstractmethod
    def score_cells(self, cells: list[str]) -> list[str]: ...

    @abstractmethod
    def check_limits(self, last_line: int) -> None: ...

    def rows_of(self, batch: Batch) -> Lines:
        """The lines to parse, of a batch that cannot be parsed as it stands."""
        return scored_lines(batch)

    def tidied(self, rows: bytes) -> bytes:
        return rows

    def read(self, batches: Iterable[Batch], map_batches: MapBatches = threaded_map) -> None:
        for batch, store in map_batches(self._parse_batch, batches):
            try:
                store()
            except BatchRowError as error:
                raise InputError(str(error), self.path, int(self.rows_of(batch).numbers[error.row])) from None
            self.check_limits(batch[-1].last_line)

    def _parse_batch(self, batch: Batch) -> tuple[Batch, Store]:
        with suppress(ValueError):
            return batch, self.parse(joined(batch))
        lines = self.rows_of(batch)
        try:
            return batch, self._parse_lines(lines.joined())
        except ValueError:
            raise self._first_flaw(lines) from None

    def _first_flaw(self, lines: Lines) -> InputError:
        at = first_failing(range(len(lines)), lambda some: self._parse_lines(lines.joined(some[0], some[-1] + 1)))
        return InputError(self._explain(lines.joined(at, at + 1)), self.path, int(lines.numbers[at]))

    def _parse_lines(self, data: bytes) -> Store:
        return self.parse(self.tidied(data)) if data else lambda: None

    def _explain(self, line: bytes) -> str:
        cells = split_cells(decode(line).rstrip("\n"), self.separator)
        if len(cells) != self.width:
            return f"this row has {len(cells):,} cells, but the table has {self.width:,} columns"
        try:
            self._parse_lines(line)
        except BatchRowError as error:
            return str(error)
        except ValueError:
            pass
        try:
            _parse_cells(self.score_cells(cells))
        except ValueError:
            return f"the score {quoted(first_failing(self.score_cells(cells), _parse_cells))} is not a number"
        return "this row has no name, a separator or stray quote mark in a name, or a character that is not UTF-8"


def _parse_cells(cells: Sequence[str]) -> None:
    parse_numbers("".join(f"{cell}\n" for cell in cells).replace(",", ".").encode())
