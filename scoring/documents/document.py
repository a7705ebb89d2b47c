"""What an analysis finds: tables, figures and notes. They become loose files, or a folder with a page."""

import json
import shutil
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

lazy from matplotlib.figure import Figure

from scoring.documents.page import Contents, whole_page
from scoring.errors import InputError
from scoring.files import whole_or_nothing
from scoring.formats.records import without_guard
from scoring.formats.tables import OutputTable, read_table
lazy from scoring.documents.figures import laid_out, save

CONTENTS = "contents.json"
ROWS_SHOWN, ROWS_AT_ONCE = 40, 1000
PAGE_WIDTH = 7.2
"""Inches: the full width of a journal's page."""


@dataclass
class Document:
    tables: dict[str, OutputTable] = field(default_factory=dict)
    figures: dict[str, Callable[[Path], None]] = field(default_factory=dict)
    """Each saves itself, given a path without an ending."""
    notes: list[str] = field(default_factory=list)
    blocks: list[dict[str, Any]] = field(default_factory=list)
    """The page, in order. The next four methods add to it."""

    def section(self, title: str) -> None:
        self.blocks.append({"kind": "section", "title": title})

    def note(self, text: str) -> None:
        self.notes.append(text)
        self.blocks.append({"kind": "note", "text": text})

    @contextmanager
    def figure(self, name: str, title: str, caption: str, height: float) -> Iterator[Figure]:
        with laid_out(PAGE_WIDTH, height) as figure:
            yield figure
        self.figures[name] = partial(save, figure)
        self.blocks.append({"kind": "figure", "name": name, "title": title, "caption": caption})

    def table(self, name: str, title: str, header: Sequence[str], rows: Iterable[Iterable[Any]]) -> None:
        """NaN becomes an empty cell."""
        cells = [[None if cell != cell else cell for cell in row] for row in rows]
        self.tables[name] = OutputTable(header, cells)
        texts = [column for column, cell in zip(header, cells[0] if cells else (), strict=False) if type(cell) is str]
        about = {"header": list(header), "texts": texts, "rows": cells[:ROWS_SHOWN], "count": len(cells)}
        self.blocks.append({"kind": "table", "name": name, "title": title, **about})

    def write(self, folder: Path) -> None:
        """As loose files, beside whatever `folder` holds. Nothing reaches it until every file is ready."""
        folder.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(dir=folder, prefix=".draft-") as scratch:
            draft = Path(scratch)
            self._save(draft, draft)
            (draft / "notes.txt").write_text("".join(f"{note}\n" for note in self.notes), "utf-8")
            for name in _files(draft):
                (folder / name).parent.mkdir(exist_ok=True)
                (draft / name).replace(folder / name)

    def write_page(self, draft: Path, title: str) -> None:
        """As a page with its files, into a folder that `replacing` gave. What is there already becomes part of it."""
        self._save(draft / "tables", draft / "figures")
        contents = Contents(title=title, blocks=self.blocks, files=[*_files(draft), "index.html", CONTENTS])
        (draft / CONTENTS).write_text(json.dumps(contents, default=lambda number: number.item()), "utf-8")
        # From the file, so that the page is the one that the site shows.
        (draft / "index.html").write_text(whole_page(read_contents(draft)), "utf-8")

    def _save(self, table_folder: Path, figure_folder: Path) -> None:
        for name, table in self.tables.items():
            table.write(table_folder / f"{name}.tsv")
        for name, draw in self.figures.items():
            draw(figure_folder / name)


@contextmanager
def replacing(target: Path) -> Iterator[Path]:
    """Yield an empty folder that becomes `target`, whole or not at all. It replaces a page, and nothing else."""
    _require_replaceable(target)
    with whole_or_nothing(target) as draft:
        draft.mkdir()
        yield draft
        _require_replaceable(target)
        if target.exists():
            shutil.rmtree(target.resolve())


def read_contents(folder: Path) -> Contents:
    contents: Contents = json.loads((folder / CONTENTS).read_text("utf-8"))
    return contents


def read_rows_of(
    folder: Path, table: dict[str, Any], start: int = 0, count: int | None = None
) -> Iterator[dict[str, Any]]:
    """Rows of one of the table blocks, with their text as it was before `as_text`."""
    rows = read_table(folder / "tables" / f"{table['name']}.tsv", table["texts"]).slice(start, count)
    for batch in rows.to_batches(ROWS_AT_ONCE):
        for row in batch.to_pylist():
            yield row | {column: without_guard(row[column]) for column in table["texts"]}


def _files(folder: Path) -> list[str]:
    return sorted(path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file())


def _require_replaceable(target: Path) -> None:
    if target.is_file():
        raise InputError("this is a file; name a folder", target)
    try:
        own = set(read_contents(target)["files"])
    except OSError, ValueError, KeyError, TypeError:
        own = set()
    # File browsers leave these behind in any folder that they show.
    if others := [name for name in _files(target) if name not in own and Path(name).name != ".DS_Store"]:
        raise InputError(f"this folder holds {others[0]}, which is no part of a report; name another folder", target)
