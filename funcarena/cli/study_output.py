"""What the study commands write and print. This module needs no Django."""

from collections.abc import Iterable, Mapping
from pathlib import Path

from funcarena.cli.display import show_table
from scoring.built.private import BuiltChallenge
from scoring.core.arrays import Floats
from scoring.core.standard import Standard
from scoring.documents.document import Document
from scoring.documents.presentation import ABOUT, cell_text, heading
from scoring.errors import InputError
from scoring.formats.account import Account
from scoring.formats.standards import standard_table, unused_rows
lazy from scoring.built.entries import read_entry
lazy from scoring.studies.loop import entry_findings

MOST_ROWS = 60


def deliver(findings: Document, out: Path, inputs: Iterable[Path]) -> None:
    _refuse_to_overwrite(inputs, (out / f"{name}.tsv" for name in findings.tables))
    findings.write(out)
    show(findings)
    print(f"\nWrote the tables, figures and notes to {out}.")


def deliver_standards(built: BuiltChallenge, files: Mapping[str, Path], out: Path | None) -> None:
    """Prediction files under the challenge's own gold standards."""
    scored = {name: one for name, one in built.standards.items() if one.term in built.release.terms.names}

    def read_columns(file: Path) -> dict[str, Floats]:
        predictions = read_entry(file, built.release)
        return {name: predictions.of_term(built.release.terms.position(one.term)) for name, one in scored.items()}

    columns = {entry: read_columns(file) for entry, file in files.items() if scored}
    for name, attached in scored.items():
        print(f"\nThe gold standard {name}, for {attached.term}")
        findings = entry_findings(built, attached, {entry: own[name] for entry, own in columns.items()})
        if out:
            deliver(findings, out / "standards" / name, files.values())
        else:
            show(findings)


def deliver_verdicts(findings: Document, out: Path, inputs: Iterable[Path]) -> None:
    """The figure and any further table go beside `out`, under its name."""
    targets = {name: out if name == "verdicts" else out.with_stem(f"{out.stem}-{name}") for name in findings.tables}
    _refuse_to_overwrite(inputs, targets.values())
    for name, table in findings.tables.items():
        table.write(targets[name])
    for draw in findings.figures.values():
        draw(out.with_suffix(""))
    show(findings)
    print(f"\nWrote {', '.join(map(str, targets.values()))}, and {out.with_suffix('.svg')} and .pdf.")


def deliver_standard(standard: Standard, accounts: Iterable[Account], out: Path) -> None:
    standard_table(standard).write(out)
    for account in accounts:
        for note in unused_rows(account):
            print(note)
    rows = ([version.name, len(version.positives), len(version.negatives)] for version in standard.versions)
    show_table("Versions", ["version", "positives", "negatives"], rows)
    print(f"\n{len(standard.withheld):,} genes are withheld. Wrote {out}.")


def _refuse_to_overwrite(inputs: Iterable[Path], targets: Iterable[Path]) -> None:
    if both := set(map(Path.resolve, inputs)) & set(map(Path.resolve, targets)):
        raise InputError("a result would overwrite this input; choose another --out", min(both))


def show(findings: Document) -> None:
    for name, about in ABOUT.items():
        if about.printed and (table := findings.tables.get(name)) and table.rows:
            columns = about.shown(table.header)
            records = table.records(MOST_ROWS)
            texts = next(
                (at for at, column in enumerate(columns) if not isinstance(records[0][column], str)), len(columns)
            )
            rows = ([cell_text(column, record[column]) for column in columns] for record in records)
            title = about.title + f" (the first {MOST_ROWS} of {len(table.rows):,})" * (len(table.rows) > MOST_ROWS)
            show_table(title, map(heading, columns), rows, left=texts)
    print("", *findings.notes, sep="\n")
