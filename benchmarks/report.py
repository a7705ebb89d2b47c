"""The report for ten entries of the MouseFunc paper's size, and the browser's pages at that size."""

import os
import statistics
import tempfile
import time
from pathlib import Path

import numpy as np

from benchmarks.commands import HEADER, SCRATCH
from benchmarks.inputs import paper_sized_challenge
from benchmarks.timing import FUNCARENA, report, time_command
from scoring.files import whole_or_nothing
from scoring.folder.private import BuiltChallenge

ENTRIES = 10
REQUESTS = 20


def entry(built: BuiltChallenge, number: int) -> Path:
    """Dense doubles. Each entry is better than the one before, so each takes the unified predictions over."""
    path = SCRATCH / "report-entries" / f"entry-{number}.npy"
    if not path.exists():
        scores = np.random.default_rng(number).random((len(built.release.genes), len(built.release.terms)))
        for truth in built.sets.values():
            scores[truth.positives.genes, truth.positives.terms] **= 1 / (8 + 6 * number)
        with whole_or_nothing(path) as draft:
            np.save(draft, scores)
    return path


def time_pages(built: BuiltChallenge, home: Path) -> None:
    """Through all of Django but no socket, on a site whose report is the folder `home/report`."""
    os.environ["FUNCARENA_HOME"] = str(home / "site")
    for name in ("DATABASE_URL", "REDIS_URL", "EMAIL_URL", "FUNCARENA_URL"):
        os.environ.pop(name, None)
    from challenge.startup import prepare_site

    prepare_site()
    from django.test import Client
    from django.urls import reverse
    from django.utils import timezone

    from challenge.accounts.services import create_administrator
    from challenge.challenges.archives import pack
    from challenge.challenges.local import publish_folder
    from challenge.reports.reading import FOLDER, folder_of

    create_administrator("organizer@example.org", os.urandom(12).hex())
    challenge = publish_folder(built.path, slug="paper")
    challenge.revealed_at = timezone.now()
    challenge.save()
    folder_of(challenge.reports.create(archive=pack(home, [FOLDER], "reports")))
    largest = np.argsort(-np.bincount(built.release.labels.terms))[:REQUESTS]
    pages = {
        "gene": [reverse("browse-gene", args=["paper", gene]) for gene in built.gene_ids[:REQUESTS]],
        "term": [reverse("browse-term", args=["paper", built.release.terms.names[term]]) for term in largest],
        "search": [f"{reverse('browse', args=['paper'])}?search=g"] * REQUESTS,
    }
    notes = {"gene": "", "term": "the largest terms; ", "search": "a text that every gene matches; "}
    client = Client(SERVER_NAME="localhost")
    for name, paths in pages.items():
        seconds = []
        for path in paths:
            start = time.perf_counter()
            if (status := client.get(path).status_code) != 200:
                raise RuntimeError(f"{path} answered {status}")
            seconds.append(time.perf_counter() - start)
        median = 1000 * statistics.median(seconds)
        print(f"| Browser, {name} page | {median:.0f} ms | | {notes[name]}median of {REQUESTS} |", flush=True)


def main() -> None:
    built = paper_sized_challenge(SCRATCH)
    files = [entry(built, number) for number in range(ENTRIES)]
    print(HEADER)
    with tempfile.TemporaryDirectory() as home:
        timing = time_command(*FUNCARENA, "report", built.path, *files, "--out", Path(home, "report"), runs=1)
        report("`report`, ten .npy entries of 21,603 × 2,815", timing, "simulated; one data set, no prospective set")
        time_pages(built, Path(home))


if __name__ == "__main__":
    main()
