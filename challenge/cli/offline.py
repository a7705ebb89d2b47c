"""Commands that work on files and need no site."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from scoring.errors import InputError
from scoring.methods.catalogue import METHODS

ReleaseFolder = Annotated[Path, Argument(metavar="RELEASE", help="The unpacked release folder.")]
BuiltFolder = Annotated[Path, Argument(metavar="DIR", help="A folder that `funcarena build` wrote.")]


def build(
    settings: Annotated[Path, Argument(metavar="challenge.toml", help="Names the source files.")],
    out: Annotated[Path, Option(metavar="DIR", help="Gets release/ and private/.")],
) -> None:
    """Build an anonymized challenge from source files.

    Run again, it keeps genes, aliases and split, adds new prospective sets, gold standards and tiers,
    and refuses changed training inputs.
    """
    from anonymize.build import build as build_challenge
    from anonymize.config import read_config
    from challenge.cli import display

    config = read_config(settings)
    with display.steps() as progress:
        built = build_challenge(config, out, progress)
    display.show_build(built)
    for name, (term, standard) in built.standards.items():
        counts = ", ".join(f"{version.name} {len(version.positives):,}" for version in standard.versions)
        print(f"Positives of the gold standard {name} for {term}: {counts}.")
        if term not in built.release.terms.names:
            print(f"{term} is not among the challenge's terms, so no entry is scored on {name}.")


def predict(
    method: Annotated[str, Argument(metavar="METHOD", help=f"One of {', '.join(METHODS)}.")],
    folder: ReleaseFolder,
    out: Annotated[Path, Option(metavar="FILE", help="Its ending picks the form: .tsv, .tsv.gz, .npy, .parquet…")],
    data: Annotated[str | None, Option(metavar="NAME", help="The data set for guilt-by-association.")] = None,
) -> None:
    """Run a shipped method on a release."""
    from challenge.cli import display
    from scoring.folder.release import Release
    from scoring.formats.predictions.write import write_predictions, writer_for
    from scoring.methods.catalogue import run_method

    writer_for(out)
    release = Release(folder)
    with display.steps() as progress:
        progress(f"Running {method}")
        scores = run_method(method, release, data)
        progress(f"Writing {out}")
        write_predictions(out, scores, release.genes, release.terms)
    print(f"Wrote {len(release.genes):,} genes × {len(release.terms):,} terms to {out}.")
    if data:
        print(f"Coverage: {scores.any(axis=1).mean():.0%} of the genes have an annotated neighbour in {data}.")


def check(folder: ReleaseFolder, file: Annotated[Path, Argument(metavar="FILE", help="The predictions.")]) -> None:
    """Validate a prediction file as the site would."""
    from challenge.cli import display
    from scoring.evaluation.receipt import make_receipt
    from scoring.folder.release import Release
    from scoring.formats.predictions.read import read_predictions

    release = Release(folder)
    receipt = make_receipt(release, read_predictions(file, release.genes, release.terms))
    display.show_receipt(str(file), receipt)


def score(
    folder: BuiltFolder,
    files: Annotated[list[Path], Argument(metavar="FILE...", help="One prediction file for each entry.")],
    out: Annotated[Path | None, Option(metavar="RESULTS", help="Gets terms.tsv and categories.tsv.")] = None,
    sets: Annotated[list[str] | None, Option("--set", metavar="NAME", help="Only this set; may be repeated.")] = None,
) -> None:
    """Score prediction files on every evaluation set, and compare them."""
    from challenge.cli import display
    from scoring.evaluation.compare import entry_names, score_file, write_results
    from scoring.evaluation.leaderboard import leaderboard
    from scoring.folder.private import BuiltChallenge

    built = BuiltChallenge(folder)
    if unknown := set(sets or ()) - set(built.sets):
        raise InputError(f"there is no set {min(unknown)!r}; choose from {', '.join(built.sets)}")
    truths = [truth for name, truth in built.sets.items() if not sets or name in sets]
    scored = {}
    with display.steps() as progress:
        for name, file in entry_names(files).items():
            progress(f"Scoring {file}")
            scored[name] = score_file(file, built.release, truths)
        progress("Comparing")
        results = {truth.name: {name: entry.results[truth.name] for name, entry in scored.items()} for truth in truths}
        boards = {truth.name: leaderboard(built.release, truth, results[truth.name]) for truth in truths}
        if out:
            write_results(out, built, results, boards)
    for name, entry in scored.items():
        display.show_ignored(name, entry.receipt)
    for truth in truths:
        display.show_leaderboard(truth, boards[truth.name])
    if out:
        print(f"Wrote {out / 'terms.tsv'} and {out / 'categories.tsv'}.")
    if built.standards and not sets:
        from challenge.cli.study_output import deliver_standards

        deliver_standards(built, entry_names(files), out)
