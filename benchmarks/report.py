"""The report for ten entries of the MouseFunc paper's size, and its pages and API routes, small and at that size."""

import os
import re
import statistics
import tempfile
import time
from collections.abc import Iterator, Mapping
from pathlib import Path
from types import ModuleType
from typing import Any

import numpy as np

from anonymize.config import read_config
from anonymize.designs.build import build
from anonymize.simulate.sources import write_sources
from benchmarks.commands import HEADER, SCRATCH
from benchmarks.inputs import paper_sized_challenge
from benchmarks.timing import FUNCARENA, report, time_command
from scoring.built.private import BuiltChallenge
from scoring.files import whole_or_nothing

ENTRIES = 10
REQUESTS = 7
KEY = re.compile(r"<\w+:(\w+)>")
Keys = Mapping[str, object]
"""What to put in a route: by the name of a parameter, or by `route parameter` for one route only."""


def entry(built: BuiltChallenge, folder: Path, number: int) -> Path:
    """Dense doubles. Each entry is better than the one before, so each takes the unified predictions over."""
    path = folder / f"entry-{number}.npy"
    if not path.exists():
        scores = np.random.default_rng(number).random((len(built.release.genes), len(built.release.terms)))
        for truth in built.sets.values():
            scores[truth.positives.genes, truth.positives.terms] **= 1 / (8 + 6 * number)
        with whole_or_nothing(path) as draft:
            np.save(draft, scores)
    return path


def simulated_organism(folder: Path, genes: int) -> BuiltChallenge:
    return build(read_config(write_sources(folder / "sources", genes=genes)), folder / "built")


def start_site(home: Path) -> Any:
    """In this process, on SQLite. Returns the organizer of whatever is published on it."""
    os.environ.update(FUNCARENA_HOME=str(home), FUNCARENA_API_RATE="9999/minute")
    for name in ("DATABASE_URL", "REDIS_URL", "EMAIL_URL", "FUNCARENA_URL", "FUNCARENA_S3_BUCKET"):
        os.environ.pop(name, None)
    from challenge.hosting.upgrade import prepare_site

    prepare_site()
    from challenge.workflows.accounts import create_administrator

    return create_administrator("organizer@example.org", os.urandom(12).hex())


def publish_revealed(built: BuiltChallenge, slug: str) -> Any:
    from django.utils import timezone

    from challenge.workflows.folders import publish_folder

    challenge = publish_folder(built.path, slug=slug)
    challenge.revealed_at = timezone.now()
    challenge.save()
    challenge.sets.filter(kind="prospective").update(revealed_at=challenge.revealed_at)
    return challenge


def time_routes(urls: ModuleType, organizer: Any, columns: Mapping[str, Keys], query: str = "") -> None:
    """GET every route of an app through all of Django but no socket. Each column is one challenge."""
    from django.db import connection
    from django.test import Client
    from django.test.utils import CaptureQueriesContext

    client = Client(SERVER_NAME="localhost")
    client.force_login(organizer)

    def cost(route: str, keys: Keys) -> str:
        path = KEY.sub(lambda key: str(keys.get(f"{_inside(route)} {key[1]}") or keys[key[1]]), route)
        seconds = []
        for _ in range(REQUESTS):
            with CaptureQueriesContext(connection) as queries:
                start, response = time.process_time(), client.get(path + query)
                response.getvalue()
                seconds.append(time.process_time() - start)
            if response.status_code != 200:
                raise RuntimeError(f"{path} answered {response.status_code}")
        return f"{1000 * statistics.median(seconds):.0f} ms, {len(queries)}"

    print(f"\n| Median CPU time, queries | {' | '.join(columns)} |\n|---|{'---|' * len(columns)}")
    for route in _routes(urls):
        name = "API " * route.startswith("/api") + "`" + KEY.sub(lambda key: key[1].upper(), _inside(route)) + "`"
        print(f"| {name} | {' | '.join(cost(route, keys) for keys in columns.values())} |", flush=True)


def _routes(urls: ModuleType) -> Iterator[str]:
    yield from (f"/challenges/<slug:slug>/{page.pattern}" for page in urls.CHALLENGE_PAGES)
    yield from (f"/{action.route}" for action in urls.ACTIONS)
    yield from (f"/api/v1/challenges/<slug:slug>/{route}" for route in urls.CHALLENGE_API)


def _inside(route: str) -> str:
    return route.partition("<slug:slug>/")[2]


def publish_report(built: BuiltChallenge, home: Path, organizer: Any) -> Keys:
    """With the report in `home`, and the largest term's evidence. Returns the largest of what each route can show."""
    from django.core.files.base import ContentFile

    from challenge.challenges.archives import pack
    from challenge.reports.folders import FOLDER, folder_of
    from challenge.reports.jobs import request_evidence, write_evidence
    from challenge.reports.outside import add_outside_list
    from scoring.documents.document import read_contents
    from scoring.report.browser import Browser

    challenge, labels = publish_revealed(built, home.name), built.release.labels
    stored = challenge.reports.create(state="done", archive=pack(home, [FOLDER], "reports"))
    term = built.release.terms.names[np.bincount(labels.terms).argmax()]
    write_evidence.run((evidence := request_evidence(stored, term, organizer)).pk)
    genes = ContentFile("\n".join(built.gene_ids[::10]).encode(), "genes.txt")
    outside, _ = add_outside_list(challenge, organizer, Browser(folder_of(stored)), term, "Simulated", genes)
    tables = (block for block in read_contents(folder_of(stored))["blocks"] if block["kind"] == "table")
    return {
        "slug": challenge.slug,
        "term": term,
        "gene": built.gene_ids[np.bincount(labels.genes).argmax()],
        "table": max(tables, key=lambda table: table["count"])["name"],
        "file": "figures/data-sets.svg",
        "evidence": evidence.pk,
        "outside_list": outside.pk,
        "evidence-files/<int:evidence>/<path:file> file": "tables/genes.tsv",
        "evidence-tables/<int:evidence>/<str:table>/ table": "genes",
    }


def main(scratch: Path) -> None:
    small, large = simulated_organism(scratch, 600), paper_sized_challenge(SCRATCH)
    print(HEADER)
    for built, name, folder, count in ((small, "small", scratch, 2), (large, "large", SCRATCH, ENTRIES)):
        files = [entry(built, folder / "report-entries", number) for number in range(count)]
        timing = time_command(*FUNCARENA, "report", built.path, *files, "--out", scratch / name / "report", runs=1)
    report("`report`, ten .npy entries of 21,603 × 2,815", timing, "simulated; one data set, no prospective set")

    organizer = start_site(scratch / "site")
    from challenge.pages.reports import urls

    columns = {
        "600 genes, two entries": publish_report(small, scratch / "small", organizer),
        "21,603 genes, ten entries": publish_report(large, scratch / "large", organizer),
    }
    # Every gene's name holds this text.
    time_routes(urls, organizer, columns, "?search=g")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
