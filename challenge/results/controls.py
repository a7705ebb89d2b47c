"""Run the controls, and enter their predictions like any other file."""

from pathlib import Path
from tempfile import TemporaryDirectory

from django.core.files import File
from django.utils import timezone

from challenge.challenges.archives import open_built
from challenge.challenges.models import Challenge
from challenge.jobs.models import Lane
from challenge.jobs.tasks import task
from challenge.results.scoring import queue_scoring
from challenge.submissions.models import Submission
from challenge.uploads.models import Upload
from challenge.uploads.services import append
from scoring.methods.catalogue import CONTROLS, METHODS, run_method
lazy from scoring.formats.predictions.write import write_predictions


def queue_controls(challenge: Challenge) -> None:
    enter_controls.enqueue(challenge.pk, "Run the controls", challenge.job_scope)


@task("enter-controls", lane=Lane.RESULTS)
def enter_controls(challenge_id: int) -> None:
    challenge = Challenge.objects.select_related("build").get(pk=challenge_id)
    for name in CONTROLS:
        if not challenge.submissions.filter(control=name).exists():
            _enter(challenge, name)


def _enter(challenge: Challenge, name: str) -> None:
    release = open_built(challenge).release
    with TemporaryDirectory() as scratch:
        path = Path(scratch, f"{name}.npy")
        write_predictions(path, run_method(name, release), release.genes, release.terms)
        upload = Upload.objects.create(file_name=path.name, length=path.stat().st_size)

        def queue() -> None:
            fields = {"upload": upload, "received_at": timezone.now(), "method": METHODS[name].summary}
            queue_scoring(challenge.submissions.create(control=name, state=Submission.State.QUEUED, **fields))

        with path.open("rb") as file:
            append(upload, File(file), queue)
