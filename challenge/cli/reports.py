"""Commands that analyse a finished challenge."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option, Typer

from challenge.cli.offline import BuiltFolder
from scoring.errors import InputError

commands = Typer()


@commands.command()
def report(
    folder: BuiltFolder,
    files: Annotated[list[Path], Argument(metavar="FILE...", help="One prediction file for each entry.")],
    out: Annotated[Path, Option(metavar="REPORT", help="Gets index.html, figures/ and tables/.")],
    first: Annotated[
        list[Path] | None, Option(metavar="FILE", help="A first-round entry, named like its revision; may be repeated.")
    ] = None,
    unified: Annotated[
        Path | None, Option(metavar="FILE", help="Also write all the unified scores, as a prediction file.")
    ] = None,
) -> None:
    """Write the analyses of the MouseFunc paper for these entries."""
    from anonymize.config import AnnotationRules
    from challenge.cli import display
    from scoring.folder.private import BuiltChallenge
    from scoring.formats.predictions.write import write_predictions, writer_for
    from scoring.report.entries import entries_of_files
    from scoring.report.make import make_report

    built, inputs = BuiltChallenge(folder), [*files, *(first or ())]
    if missing := [file for file in inputs if not file.is_file()]:
        raise InputError("there is no such file", missing[0])
    if unified:
        writer_for(unified)
        if unified.resolve() in map(Path.resolve, inputs):
            raise InputError("--unified would overwrite this entry; name another file", unified)
    codes = AnnotationRules(**built.manifest["annotations"]).kept_codes()
    with display.steps() as progress:
        scores = make_report(built, codes, entries_of_files(files, first or ()), out, progress)
        if unified:
            progress(f"Writing {unified}")
            write_predictions(unified, scores, built.release.genes, built.release.terms)
    print(f"Open {out / 'index.html'}. The report holds real gene ids and the results on every set.")


@commands.command()
def evidence(
    folder: BuiltFolder,
    report: Annotated[Path, Argument(metavar="REPORT", help="A folder that `funcarena report` wrote.")],
    term: Annotated[str, Argument(metavar="TERM", help="The id of one of the challenge's terms.")],
    out: Annotated[Path, Option(metavar="DIR", help="Gets index.html, figures/ and tables/.")],
    genes: Annotated[
        Path | None, Option(metavar="FILE", help="An outside list: a gene a line, or gene and yes or no.")
    ] = None,
) -> None:
    """Show the data behind one term's predictions, and test them."""
    from scoring.folder.private import BuiltChallenge
    from scoring.report.browser import Browser
    from scoring.report.evidence import make_evidence

    if out.resolve() == report.resolve():
        raise InputError("the evidence would replace the report; name another folder", out)
    for finding in make_evidence(BuiltChallenge(folder), Browser(report), term, out, genes):
        print(finding)
    print(f"Open {out / 'index.html'}.")
