"""Commands that work on files and need no site."""

from functools import partial
from pathlib import Path

import click

import funcarena
from funcarena.cli import parameters
from scoring.methods.catalogue import GUILT, METHODS
lazy from funcarena.cli import display
lazy from funcarena.cli.study_output import deliver_standards
lazy from funcarena.cross_validation import name_methods
lazy from scoring.formats.predictions.write import writer_for
lazy from scoring.leaderboard.score_files import entry_names

METHOD_HELP = f"One of {', '.join(METHODS)}; or a Python file that defines predict(release)."
data_option = click.option("--data", metavar="NAME", help=f"The data set for {GUILT}.")
results_option = parameters.path_option("--out", "RESULTS", "Gets terms.tsv and categories.tsv.")


@click.command()
@parameters.path("settings", "challenge.toml", "Names the source files.")
@parameters.out("DIR", "Gets release/ and private/.")
def build(settings: Path, out: Path) -> None:
    """Build an anonymized challenge from source files.

    Run again, it keeps genes, aliases and split, adds new prospective sets, gold standards and tiers,
    and refuses changed training inputs.
    """
    with display.steps() as progress:
        built = funcarena.build(settings, out, progress=progress).built
    display.show_build(built)
    for name, (term, standard) in built.standards.items():
        counts = ", ".join(f"{version.name} {len(version.positives):,}" for version in standard.versions)
        print(f"Positives of the gold standard {name} for {term}: {counts}.")
        if term not in built.release.terms.names:
            print(f"{term} is not among the challenge's terms, so no entry is scored on {name}.")


@click.command()
@click.argument("method", help=METHOD_HELP)
@parameters.release_folder
@parameters.out("FILE", "Its ending picks the form: .tsv, .tsv.gz, .npy, .parquet…")
@data_option
def predict(method: str, folder: Path, out: Path, data: str | None) -> None:
    """Run a method on a release."""
    writer_for(out)
    release = funcarena.open_release(folder)
    with display.steps() as progress:
        progress(f"Running {method}")
        scores = funcarena.predict(method, release, **({"data": data} if data else {}))
        progress(f"Writing {out}")
        funcarena.write_scores(out, scores, release)
    print(f"Wrote {release.shape[0]:,} genes × {release.shape[1]:,} terms to {out}.")
    if method == GUILT:
        print(f"Coverage: {scores.any(axis=1).mean():.0%} of the genes have an annotated neighbour in {data}.")


@click.command()
@parameters.release_folder
@parameters.prediction_file
def check(folder: Path, file: Path) -> None:
    """Validate a prediction file as the site would."""
    display.show_receipt(str(file), funcarena.check(file, folder))


@click.command()
@parameters.built_folder
@parameters.entry_files
@results_option
@click.option("--set", "sets", metavar="NAME", multiple=True, help="Only this set; may be repeated.")
def score(folder: Path, files: tuple[Path, ...], out: Path | None, sets: tuple[str, ...]) -> None:
    """Score prediction files on every evaluation set, and compare them."""
    challenge = funcarena.Challenge(folder)
    with display.steps() as progress:
        results = funcarena.score(challenge, files, sets=sets, progress=progress)
    _deliver(results, out)
    if challenge.built.standards and not sets:
        deliver_standards(challenge.built, entry_names(files), out)


@click.command()
@click.argument("methods", metavar="METHOD...", nargs=-1, required=True, help=METHOD_HELP)
@parameters.release_folder
@click.option("--folds", default=5, metavar="K", help="How many parts the training genes are split into.")
@click.option("--seed", default=0, metavar="N", help="The same seed gives the same folds.")
@data_option
@results_option
def cross_validate(
    methods: tuple[str, ...], folder: Path, folds: int, seed: int, data: str | None, out: Path | None
) -> None:
    """Judge methods on a release alone, by hiding its training genes in turn."""
    named = dict(name_methods(methods))
    if data and GUILT not in methods:
        raise funcarena.InputError(f"--data goes only with {GUILT}")
    if data:
        named[GUILT] = partial(funcarena.predict, GUILT, data=data)
    with display.steps() as progress:
        results = funcarena.cross_validate(named, folder, folds, seed=seed, progress=progress)
    _deliver(results, out)


def _deliver(results: funcarena.Results, out: Path | None) -> None:
    if out:
        results.write(out)
    for name, receipt in results.receipts.items():
        display.show_coverage(name, receipt)
    for name, truth in results.truths.items():
        display.show_leaderboard(truth, results.standings[name])
    if out:
        print(f"Wrote {out / 'terms.tsv'} and {out / 'categories.tsv'}.")
