"""A submission's scores. Its upload is parsed once, and later jobs read a stored form."""

from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from django.core.files import File
from django.core.files.storage import default_storage

from challenge.storage.disk import has_room
from challenge.storage.files import readable
from challenge.submissions.models import Submission
from challenge.uploads.services import local_file
from scoring.built.entries import load_stored_entry, read_entry, store_entry
from scoring.built.release import Release
from scoring.core.predictions import Predictions
from scoring.errors import InputError


def open_entry(submission: Submission, release: Release) -> Predictions:
    """For one that has been scored."""
    if default_storage.exists(submission.stored_form):
        # One that is damaged, or of another version, is made again.
        with suppress(InputError), readable([submission.stored_form]) as path:
            return load_stored_entry(path, release)
    with local_file(submission.upload) as path:
        predictions = read_entry(path, release)
    keep_entry(submission, predictions)
    return predictions


def keep_entry(submission: Submission, predictions: Predictions) -> None:
    """It only saves time, so it never takes from the disk's reserve."""
    with TemporaryDirectory() as scratch:
        if has_room(predictions.scores.values.nbytes) and store_entry(predictions, path := Path(scratch, "entry")):
            with path.open("rb") as file:
                default_storage.save(submission.stored_form, File(file))
