"""One finished challenge and one open one, made by the real builder, methods and workers."""

import secrets
import time
from datetime import timedelta
from pathlib import Path
from typing import Any

import numpy as np
from django.conf import settings
from django.core.files.uploadedfile import SimpleUploadedFile
from django.utils import timezone

from anonymize.config import read_config
from anonymize.designs.build import build
from anonymize.simulate.sources import write_sources
from challenge.accounts.models import User
from challenge.accounts.services import create_verified_user
from challenge.challenges.archives import open_built
from challenge.challenges.models import Challenge
from challenge.demo import report as reports
from challenge.demo import study as studies
from challenge.jobs.models import Job
from challenge.submissions.services import submit_file
from challenge.teams.services import create_team
from challenge.uploads.receiving import Received
from challenge.workflows import challenges as services
from challenge.workflows import rounds
from challenge.workflows.accounts import create_administrator
from challenge.workflows.folders import publish_folder
from scoring.core.axis import Axis
from scoring.errors import InputError
from scoring.formats.predictions.write import write_predictions
from scoring.methods.catalogue import GUILT, METHODS, run_method

SUMMARY = (
    "A **simulated** organism: its ontology, annotations and genomic data are made up, with planted signal. "
    "The teams are the methods that ship with FuncArena."
)
# The team, its method and data set, and the branch that it leaves out, if any.
ENTRIES = (
    ("Diffusion", "diffusion", None, None),
    ("Kernel ridge", "kernel-ridge", None, None),
    ("Interactions only", GUILT, "interactions", None),
    ("Expression only", GUILT, "expression", None),
    ("Domains only", GUILT, "domains", "CC"),
)


def fill_site() -> None:
    # The simulated teams' e-mail would bury the logins.
    console, settings.MAILERS = (
        settings.MAILERS,
        {"default": {"BACKEND": "django.core.mail.backends.dummy.EmailBackend"}},
    )
    print("This takes about a minute.\n1/3 Simulating and building two challenges", flush=True)
    passwords = {role: secrets.token_urlsafe(9) for role in ("organizer", "team")}
    organizer = create_administrator("organizer@example.org", passwords["organizer"])
    captains = [create_verified_user("team@example.org", passwords["team"])]
    captains += [User.objects.create(email=f"simulated-{number}@example.org") for number in range(1, len(ENTRIES))]

    finished = _publish("finished", "Simulated organism I", organizer, genes=3000, seed=1)
    _enter(finished, captains)
    rounds.close_round(finished.rounds.get(), organizer)
    ongoing = _publish("open", "Simulated organism II", organizer, genes=1500, seed=2, live=0.5)
    _enter(ongoing, captains[:3])
    services.announce(ongoing, organizer, "Round 1 is open", "Download the release, and send up to three files a day.")
    print("2/3 Scoring the entries", flush=True)
    _wait_for_results(finished)
    print("3/3 Making the report and a study", flush=True)
    services.reveal_set(finished, organizer, finished.sets.get(name="later"))
    services.reveal_challenge(finished, organizer)
    for subject in (reports, studies):
        subject.add_to_demo(finished, organizer)
    _wait_for_results(finished)
    settings.MAILERS = console

    print(f"\nThe leaderboard: {settings.SITE_URL}{finished.get_absolute_url()}leaderboard/")
    for role, password in passwords.items():
        print(f"Sign in as {role}@example.org with the password {password}")
    print(f"A file to upload to {ongoing}: {settings.HOME / 'open' / 'diffusion.parquet'}")


def _publish(slug: str, title: str, organizer: User, **simulation: Any) -> Challenge:
    folder = settings.HOME / slug
    sources = write_sources(folder / "sources", title=title, **simulation)
    build(read_config(sources), folder / "built")
    challenge = publish_folder(folder / "built", slug=slug)
    services.edit_challenge(challenge, organizer, summary=SUMMARY, simulated=True)
    rounds.change_round(challenge.rounds.get(), organizer, opens_at=timezone.now() - timedelta(days=7))
    return challenge


def _enter(challenge: Challenge, captains: list[User]) -> None:
    release = open_built(challenge).release
    for captain, (name, method, data, skipped) in zip(captains, ENTRIES, strict=False):
        kept = np.array([category.branch != skipped for category in release.term_categories])
        path: Path = settings.HOME / challenge.slug / f"{data or method}.parquet"
        terms = Axis([term for term, keep in zip(release.terms.names, kept, strict=True) if keep])
        write_predictions(path, run_method(method, release, data)[:, kept], release.genes, terms)
        team = create_team(challenge, captain, name, rules_version=1)
        file = SimpleUploadedFile(path.name, path.read_bytes())
        submit_file(team, captain, Received(file, timezone.now()), method=METHODS[method].summary)


def _wait_for_results(challenge: Challenge) -> None:
    while Job.objects.filter(state__in=Job.ACTIVE).exists() or challenge.rounds.filter(results_shown_at=None).exists():
        if failed := Job.objects.filter(state=Job.State.FAILED).first():
            raise InputError(f"the job “{failed}” failed:\n{failed.log}")
        time.sleep(0.2)
