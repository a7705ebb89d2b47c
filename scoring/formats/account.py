"""An account of what became of every row of an input file."""

from dataclasses import dataclass, field
from enum import StrEnum
from pathlib import Path
from typing import Any

from scoring.errors import InputError

EXAMPLES = 3


class RowFate(StrEnum):
    USED = "used"
    MERGED = "merged"
    FILTERED = "filtered"
    UNMAPPED = "unmapped"
    AMBIGUOUS = "ambiguous"
    BROKEN = "broken"


@dataclass
class Tally:
    rows: int = 0
    examples: list[tuple[int, str]] = field(default_factory=list)


class Account:
    def __init__(self, title: str, file: Path) -> None:
        self.title, self.file = title, file
        self.tallies: dict[tuple[RowFate, str], Tally] = {}

    def add(self, outcome: RowFate, reason: str, line: int, example: str) -> None:
        tally = self.tallies.get((outcome, reason)) or self.tallies.setdefault((outcome, reason), Tally())
        tally.rows += 1
        if len(tally.examples) < EXAMPLES and all(example[:60] != seen for _, seen in tally.examples):
            tally.examples.append((line, example[:60]))

    def rows(self, *outcomes: RowFate) -> int:
        return sum(tally.rows for (outcome, _), tally in self.tallies.items() if outcome in outcomes)

    def require_half_mapped(self) -> None:
        """A file that mostly does not map is the wrong file, or uses other identifiers."""
        failures = (RowFate.UNMAPPED, RowFate.AMBIGUOUS, RowFate.BROKEN)
        kept, failed = self.rows(RowFate.USED, RowFate.MERGED), self.rows(*failures)
        if failed > kept:
            reason, tally = max(
                ((reason, tally) for (outcome, reason), tally in self.tallies.items() if outcome in failures),
                key=lambda item: item[1].rows,
            )
            line, example = tally.examples[0]
            cause = f"only {kept:,} of {kept + failed:,} rows could be used. Most often: {reason}, as in {example!r}"
            raise InputError(cause, self.file, line)
        if not kept:
            reasons = "; ".join(f"{reason}: {tally.rows:,}" for (_, reason), tally in self.tallies.items())
            raise InputError(f"no row is left to use ({reasons or 'the file is empty'})", self.file)

    def summary(self) -> dict[str, Any]:
        ordered = sorted(self.tallies.items(), key=lambda item: (list(RowFate).index(item[0][0]), item[0][1]))
        return {
            "title": self.title,
            "file": self.file.name,
            "rows": self.rows(*RowFate),
            "totals": [[outcome.value, self.rows(outcome)] for outcome in RowFate],
            "details": [
                {"outcome": outcome.value, "reason": reason, "rows": tally.rows, "examples": tally.examples}
                for (outcome, reason), tally in ordered
                if outcome != RowFate.USED
            ],
        }
