from django.core.files.base import ContentFile
from django.core.files.storage import default_storage

from challenge.jobs.models import Job
from challenge.results import entries, scoring
from tests.challenge.world import run_jobs


def test_an_upload_is_parsed_once_unless_its_stored_form_is_damaged(world, monkeypatch):
    release, parsed, read_entry = world.built.release, [], entries.read_entry
    for module in (entries, scoring):
        monkeypatch.setattr(module, "read_entry", lambda *arguments: parsed.append(1) or read_entry(*arguments))
    Job.objects.all().delete()
    rows = (f"{gene} {release.terms.names[0]} {at / 1000}\n" for at, gene in enumerate(release.genes.names))
    submission = world.submit(content="".join(rows).encode())

    def score_anew():
        submission.results.all().delete()
        scoring.queue_scoring(submission)
        run_jobs(kind="score")
        return dict(submission.results.values_list("set_digest", "standings")), len(parsed)

    first, _ = score_anew()
    assert (len(first), score_anew()) == (4, (first, 1))
    default_storage.save(submission.stored_form, ContentFile(b"damaged"))
    assert score_anew() == score_anew() == (first, 2)
