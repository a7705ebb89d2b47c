"""Check and write an entry, whether it is in memory or in a file."""

from os import PathLike
from pathlib import Path

from funcarena.arguments import Entry, Location
from funcarena.release import Release, open_release
from scoring.built.entries import entry_from_memory, read_entry
from scoring.built.release import Release as IndexedRelease
from scoring.core.predictions import Predictions
from scoring.errors import InputError
from scoring.leaderboard.receipt import Receipt, make_receipt
lazy from scoring.formats.predictions.write import write_predictions


def as_predictions(entry: Entry, release: IndexedRelease, name: str | None = None) -> Predictions:
    """`name` takes the place of a file's in an error."""
    if isinstance(entry, str | PathLike):
        return read_entry(Path(entry), release)
    try:
        return entry_from_memory(entry, release)
    except InputError as error:
        raise InputError(error.cause, name or error.file, error.line) from None


def check(scores: Entry, release: Location | Release) -> Receipt:
    """Validate scores or a prediction file as the site would, and say what they cover.

    >>> import funcarena
    >>> release = funcarena.example().release
    >>> funcarena.check(funcarena.predict("labels-only", release), release)["held_out_genes"]
    {'scored': 0, 'total': 60, 'share': 0.0}
    """
    indexed = open_release(release).indexed
    return make_receipt(indexed, as_predictions(scores, indexed))


def write_scores(file: Location, scores: Entry, release: Location | Release) -> None:
    """Write a prediction file. Its ending picks the form: .tsv, .tsv.gz, .npy, .npz, .parquet and others.

    >>> import funcarena
    >>> release = funcarena.example().release
    >>> funcarena.write_scores("mine.parquet", funcarena.predict("diffusion", release), release)
    >>> funcarena.check("mine.parquet", release)["held_out_genes"]["total"]
    60
    """
    indexed = open_release(release).indexed
    write_predictions(Path(file), as_predictions(scores, indexed), indexed.genes, indexed.terms)
