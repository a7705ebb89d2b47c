"""Commands that analyse a finished challenge."""

from pathlib import Path

import click

from funcarena.cli import parameters
from scoring.errors import InputError
lazy from anonymize.report import report_on
lazy from funcarena.cli import display
lazy from scoring.built.private import BuiltChallenge
lazy from scoring.formats.predictions.write import write_predictions, writer_for
lazy from scoring.report.browser import Browser
lazy from scoring.report.entries import entries_of_files
lazy from scoring.report.evidence import make_evidence


@click.command()
@parameters.built_folder
@parameters.entry_files
@parameters.out("REPORT", "Gets index.html, figures/ and tables/.")
@parameters.path_option(
    "--first", "FILE", "A first-round entry, named like its revision; may be repeated.", multiple=True
)
@parameters.path_option("--unified", "FILE", "Also write all the unified scores, as a prediction file.")
def report(folder: Path, files: tuple[Path, ...], out: Path, first: tuple[Path, ...], unified: Path | None) -> None:
    """Write the analyses of the MouseFunc paper for these entries."""
    built, inputs = BuiltChallenge(folder), [*files, *first]
    if missing := [file for file in inputs if not file.is_file()]:
        raise InputError("there is no such file", missing[0])
    if unified:
        writer_for(unified)
        if unified.resolve() in map(Path.resolve, inputs):
            raise InputError("--unified would overwrite this entry; name another file", unified)
    with display.steps() as progress:
        scores = report_on(built, entries_of_files(built.release, files, first), out, progress)
        if unified:
            progress(f"Writing {unified}")
            write_predictions(unified, scores, built.release.genes, built.release.terms)
    print(f"Open {out / 'index.html'}. The report holds real gene ids and the results on every set.")


@click.command()
@parameters.built_folder
@parameters.path("report", "REPORT", "A folder that `funcarena report` wrote.")
@click.argument("term", help="The id of one of the challenge's terms.")
@parameters.out("DIR", "Gets index.html, figures/ and tables/.")
@parameters.path_option("--genes", "FILE", "An outside list: a gene a line, or gene and yes or no.")
def evidence(folder: Path, report: Path, term: str, out: Path, genes: Path | None) -> None:
    """Show the data behind one term's predictions, and test them."""
    if out.resolve() == report.resolve():
        raise InputError("the evidence would replace the report; name another folder", out)
    for finding in make_evidence(BuiltChallenge(folder), Browser(report), term, out, genes):
        print(finding)
    print(f"Open {out / 'index.html'}.")
