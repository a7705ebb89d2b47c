"""Commands for whoever keeps a site running."""

import logging
import sys
import threading
from pathlib import Path

import click
lazy import httpx
lazy from django.conf import settings

from challenge.hosting.upgrade import prepare_site
from challenge.startup import load_django
from funcarena.cli import parameters
from funcarena.cli.site import LOOPBACK
from scoring.errors import InputError
lazy from challenge.hosting.backup import restore_backup, write_backup
lazy from challenge.jobs.celery_worker import app
lazy from challenge.jobs.models import Queue
lazy from challenge.jobs.pulse import machines_on_duty
lazy from challenge.jobs.worker import lanes_of, start_polling, start_sweeping, start_tidying


@click.command()
@click.option("--queue", "queues", metavar="NAME", multiple=True, help="scoring or general. The default is both.")
@click.option("--sweep/--no-sweep", default=True, help="Also do the work of `funcarena sweep`.")
def worker(queues: tuple[str, ...], sweep: bool) -> None:
    """Run a Celery worker. It needs the site's database, broker and storage."""
    load_django()
    logging.captureWarnings(True)
    queues = queues or tuple(Queue.values)
    if not settings.REDIS_URL:
        raise InputError("set REDIS_URL; without it, `funcarena serve` runs the jobs itself")
    if unknown := set(queues) - set(Queue.values):
        raise InputError(f"there is no queue {min(unknown)!r}; choose from {', '.join(Queue.values)}")
    start_polling(list(queues))
    start_tidying()
    if sweep:
        start_sweeping()
    # Threads suffice, since each job runs in a process of its own.
    options = ["--pool=threads", f"--concurrency={settings.JOBS_AT_ONCE * len(lanes_of(list(queues))) + 1}"]
    # With any of these on, Celery can stop consuming after Redis restarts.
    options += ["--without-mingle", "--without-gossip", "--without-heartbeat"]
    app.worker_main(["--quiet", "worker", f"--queues={','.join(queues)}", *options])


@click.command()
def sweep() -> None:
    """Keep re-queuing lost jobs and closing rounds."""
    load_django()
    start_sweeping()
    threading.Event().wait()


@click.command()
@click.argument("part", help="web, scoring, general or sweep.")
@parameters.port
def health(part: str, port: int) -> None:
    """Succeed if that part of the site is alive on this machine."""
    if part == "web":
        try:
            alive = httpx.get(f"http://{LOOPBACK}:{port}/healthz", trust_env=False).json()["database"]
        except httpx.HTTPError, ValueError, KeyError:
            alive = False
    else:
        load_django()
        alive = machines_on_duty(here=True).get(part)
    sys.exit(0 if alive else f"{part} is not alive on this machine")


@click.command()
@parameters.path("file", "FILE.zip")
def backup(file: Path) -> None:
    """Write the whole site to one archive, even while it runs."""
    load_django()
    rows, files = write_backup(file)
    print(f"Wrote {rows:,} rows and {files:,} files to {file}. It holds private data.")


@click.command()
@parameters.path("file", "FILE.zip")
def restore(file: Path) -> None:
    """Restore a backup into an empty site."""
    load_django()
    rows, files = restore_backup(file)
    prepare_site()
    print(f"Restored {rows:,} rows and {files:,} files.")
