"""A folder of figures and tables, with the list of contents from which its page is rendered."""

import json
import shutil
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

lazy from matplotlib.figure import Figure

from scoring.documents.page import Contents, whole_page
from scoring.errors import InputError
from scoring.files import whole_or_nothing
from scoring.formats.records import without_guard
from scoring.formats.tables import as_text, read_table, write_table
lazy from scoring.documents.figures import drawing

CONTENTS = "contents.json"
ROWS_SHOWN, ROWS_AT_ONCE = 40, 1000
PAGE_WIDTH = 7.2
"""Inches: the full width of a journal's page."""


class Document:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.blocks: list[dict[str, Any]] = []

    def section(self, title: str) -> None:
        self.blocks.append({"kind": "section", "title": title})

    def note(self, text: str) -> None:
        self.blocks.append({"kind": "note", "text": text})

    @contextmanager
    def figure(self, name: str, title: str, caption: str, height: float) -> Iterator[Figure]:
        with drawing(self.folder / "figures" / name, PAGE_WIDTH, height) as figure:
            yield figure
        self.blocks.append({"kind": "figure", "name": name, "title": title, "caption": caption})

    def table(self, name: str, title: str, header: Sequence[str], rows: Iterable[Iterable[Any]]) -> None:
        """NaN becomes an empty cell."""
        cells = [[None if cell != cell else cell for cell in row] for row in rows]
        safe = ([as_text(cell) if isinstance(cell, str) else cell for cell in row] for row in cells)
        write_table(self.folder / "tables" / f"{name}.tsv", header, safe)
        texts = [column for column, cell in zip(header, cells[0] if cells else (), strict=False) if type(cell) is str]
        about = {"header": list(header), "texts": texts, "rows": cells[:ROWS_SHOWN], "count": len(cells)}
        self.blocks.append({"kind": "table", "name": name, "title": title, **about})


@contextmanager
def writing(target: Path, title: str) -> Iterator[Document]:
    """The folder appears whole or not at all. It replaces an earlier document, and nothing else."""
    _require_replaceable(target)
    with whole_or_nothing(target) as draft:
        draft.mkdir()
        document = Document(draft)
        yield document
        contents = Contents(title=title, blocks=document.blocks, files=[*_files(draft), "index.html", CONTENTS])
        (draft / "index.html").write_text(whole_page(contents), "utf-8")
        (draft / CONTENTS).write_text(json.dumps(contents, default=lambda number: number.item()), "utf-8")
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
