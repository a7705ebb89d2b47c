"""Commands that run this machine's site."""

import os
import socket
import sys
from collections.abc import Callable
from pathlib import Path
lazy from tempfile import TemporaryDirectory

import click
lazy from django.conf import settings

from challenge.home import home_folder
from challenge.hosting.upgrade import prepare_site
from funcarena.cli import parameters
from scoring.errors import InputError
lazy from challenge.accounts.services import setup_link
lazy from challenge.demo.fill import fill_site
lazy from challenge.jobs.models import Queue
lazy from challenge.jobs.pulse import machines_on_duty
lazy from challenge.jobs.worker import start_polling, start_sweeping, start_tidying, stop_loops
lazy from challenge.processes import start_child
lazy from challenge.workflows.folders import publish_folder

LOOPBACK = "127.0.0.1"
# Where the site was last served, so that `publish` can link to it.
ADDRESS_FILE = "address"


@click.command()
@parameters.port
@click.option("--host", default=LOOPBACK, metavar="ADDRESS", help="The address to listen on.")
def serve(port: int, host: str) -> None:
    """Migrate the database and serve the site.

    Without REDIS_URL it also runs the jobs. FUNCARENA_HOME is the data folder.
    """

    def greet() -> None:
        if link := setup_link():
            print(f"Create the administrator with this one-time link:\n  {link}")

    _serve(host, port, greet)


@click.command()
@parameters.port
def demo(port: int) -> None:
    """Serve a throwaway site that is filled with simulated challenges."""

    # The demo never touches a real site, whatever the environment says.
    for name in ("DATABASE_URL", "REDIS_URL", "EMAIL_URL", "FUNCARENA_URL", "FUNCARENA_S3_BUCKET"):
        os.environ.pop(name, None)
    with TemporaryDirectory(prefix="funcarena-demo-", ignore_cleanup_errors=True) as home:
        os.environ["FUNCARENA_HOME"] = home
        # Named only once Django is loaded, since that name imports the models.
        _serve(LOOPBACK, port, lambda: fill_site())


@click.command()
@parameters.built_folder
@click.option("--slug", metavar="NAME", help="The name in links. The default comes from the title.")
@click.option("--organizer", metavar="EMAIL", help="The default is the administrator.")
@click.option(
    "--days", type=click.FloatRange(0, 3650), default=30, metavar="N", help="How long the first round is open."
)
@click.option("--draft", is_flag=True, help="Leave it for an organizer to review and publish.")
def publish(folder: Path, slug: str | None, organizer: str | None, days: float, draft: bool) -> None:
    """Put a built challenge on this machine's site, with a round that opens now.

    Run again, it adds the folder's new prospective sets.
    """
    if (address := home_folder() / ADDRESS_FILE).exists():
        os.environ.setdefault("FUNCARENA_URL", address.read_text())
    prepare_site()
    challenge = publish_folder(folder, slug=slug, organizer=organizer, days=days, draft=draft)
    print(f"{challenge.title} is at {settings.SITE_URL}{challenge.get_absolute_url()} ({challenge.visibility}).")
    if not any(machines_on_duty().values()):
        print("The site is not running. Start it with `funcarena serve`.")


def _serve(host: str, port: int, when_up: Callable[[], None]) -> None:
    try:
        socket.create_server((host, port)).close()
    except OSError as error:
        raise InputError(f"cannot listen on {host}:{port} ({error.strerror}); try another --port") from None
    os.environ.setdefault("FUNCARENA_URL", f"http://{LOOPBACK}:{port}")
    prepare_site()
    (settings.HOME / ADDRESS_FILE).write_text(settings.SITE_URL)
    with start_child("challenge.server", f"{host}:{port}") as server:
        start_tidying()
        if not settings.REDIS_URL:
            start_polling(Queue.values)
            start_sweeping()
        try:
            when_up()
            print(
                f"FuncArena is at {settings.SITE_URL}, with its data in {settings.HOME}. Ctrl-C stops it.", flush=True
            )
            sys.exit(server.wait())
        finally:
            stop_loops()
