"""What an analysis finds: tables, notes and figures. Commands write them to files, and the site stores them."""

import csv
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from itertools import chain
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

from scoring.files import whole_or_nothing
from scoring.formats.tables import as_text


class Table(NamedTuple):
    header: Sequence[str]
    rows: Sequence[Sequence[Any]]

    def records(self, most: int | None = None) -> list[dict[str, Any]]:
        return [dict(zip(self.header, row, strict=True)) for row in self.rows[:most]]

    def write(self, path: Path) -> None:
        """Tab-separated, unless the name ends in .csv."""
        with whole_or_nothing(path) as draft, draft.open("w", encoding="utf-8", newline="") as file:
            writer = csv.writer(file, delimiter="," if path.suffix.lower() == ".csv" else "\t", lineterminator="\n")
            for row in chain([self.header], self.rows):
                writer.writerow(as_text(cell) if isinstance(cell, str) else cell for cell in row)


@dataclass
class Findings:
    tables: dict[str, Table] = field(default_factory=dict)
    figures: dict[str, Callable[[Path], None]] = field(default_factory=dict)
    """Each draws itself, given a path without an ending."""
    notes: list[str] = field(default_factory=list)

    def write(self, folder: Path) -> None:
        """Nothing reaches `folder` until every file is ready."""
        folder.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(dir=folder, prefix=".draft-") as scratch:
            draft = Path(scratch)
            for name, table in self.tables.items():
                table.write(draft / f"{name}.tsv")
            for name, draw in self.figures.items():
                draw(draft / name)
            (draft / "notes.txt").write_text("".join(f"{note}\n" for note in self.notes), "utf-8")
            for path in [path for path in draft.rglob("*") if path.is_file()]:
                target = folder / path.relative_to(draft)
                target.parent.mkdir(exist_ok=True)
                path.replace(target)
