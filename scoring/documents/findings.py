"""What an analysis finds: tables, notes and figures. Commands write them to files, and the site stores them."""

from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory

from scoring.formats.tables import OutputTable


@dataclass
class Findings:
    tables: dict[str, OutputTable] = field(default_factory=dict)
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
