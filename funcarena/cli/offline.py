"""Commands that work on files and need no site."""

from pathlib import Path

import click

from funcarena.cli import parameters
from scoring.errors import InputError
from scoring.methods.catalogue import METHODS
lazy from anonymize.config import read_config
lazy from anonymize.designs.build import build as build_challenge
lazy from funcarena.cli import display
lazy from funcarena.cli.study_output import deliver_standards
lazy from scoring.built.entries import read_entry
lazy from scoring.built.private import BuiltChallenge
lazy from scoring.built.release import Release
lazy from scoring.formats.predictions.write import write_predictions, writer_for
lazy from scoring.leaderboard.receipt import make_receipt
lazy from scoring.leaderboard.score_files import entry_names, score_file, write_results
lazy from scoring.leaderboard.standings import leaderboard
lazy from scoring.methods.catalogue import run_method


@click.command()
@parameters.path("settings", "challenge.toml", "Names the source files.")
@parameters.out("DIR", "Gets release/ and private/.")
def build(settings: Path, out: Path) -> None:
    """Build an anonymized challenge from source files.

    Run again, it keeps genes, aliases and split, adds new prospective sets, gold standards and tiers,
    and refuses changed training inputs.
    """
    config = read_config(settings)
    with display.steps() as progress:
        built = build_challenge(config, out, progress)
    display.show_build(built)
    for name, (term, standard) in built.standards.items():
        counts = ", ".join(f"{version.name} {len(version.positives):,}" for version in standard.versions)
        print(f"Positives of the gold standard {name} for {term}: {counts}.")
        if term not in built.release.terms.names:
            print(f"{term} is not among the challenge's terms, so no entry is scored on {name}.")


@click.command()
@click.argument("method", help=f"One of {', '.join(METHODS)}.")
@parameters.release_folder
@parameters.out("FILE", "Its ending picks the form: .tsv, .tsv.gz, .npy, .parquet…")
@click.option("--data", metavar="NAME", help="The data set for guilt-by-association.")
def predict(method: str, folder: Path, out: Path, data: str | None) -> None:
    """Run a shipped method on a release."""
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


@click.command()
@parameters.release_folder
@parameters.prediction_file
def check(folder: Path, file: Path) -> None:
    """Validate a prediction file as the site would."""
    release = Release(folder)
    receipt = make_receipt(release, read_entry(file, release))
    display.show_receipt(str(file), receipt)


@click.command()
@parameters.built_folder
@parameters.entry_files
@parameters.path_option("--out", "RESULTS", "Gets terms.tsv and categories.tsv.")
@click.option("--set", "sets", metavar="NAME", multiple=True, help="Only this set; may be repeated.")
def score(folder: Path, files: tuple[Path, ...], out: Path | None, sets: tuple[str, ...]) -> None:
    """Score prediction files on every evaluation set, and compare them."""
    built = BuiltChallenge(folder)
    if unknown := set(sets) - set(built.sets):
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
        display.show_coverage(name, entry.receipt)
    for truth in truths:
        display.show_leaderboard(truth, boards[truth.name])
    if out:
        print(f"Wrote {out / 'terms.tsv'} and {out / 'categories.tsv'}.")
    if built.standards and not sets:
        deliver_standards(built, entry_names(files), out)
