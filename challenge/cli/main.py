"""The `funcarena` command. Each command imports what it needs when it runs, so that all start fast."""

import signal
import sys

import typer

from challenge.cli import cafa, hosting, offline, participant, reports, site, studies
from challenge.processes import tune_for_batch_work
from challenge.refusal import Refused
from scoring.errors import InputError

app = typer.Typer(
    help="Build, host and score gene function prediction challenges.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
for command in (
    *(site.demo, site.serve, site.publish),
    *(offline.build, offline.predict, offline.check, offline.score),
    *(participant.login, participant.download, participant.submit, participant.status),
    *(hosting.worker, hosting.sweep, hosting.health, hosting.backup, hosting.restore),
):
    app.command()(command)
for group in (reports, studies, cafa):
    app.add_typer(group.commands)


def main() -> None:
    # Unwind on a polite kill as on Ctrl-C, so that drafts are removed and child processes end.
    signal.signal(signal.SIGTERM, lambda number, frame: sys.exit(128 + number))
    tune_for_batch_work()
    try:
        app()
    except (InputError, Refused) as error:
        sys.exit(f"Error: {error}")
    except OSError as error:
        sys.exit(f"Error: {error.filename}: {error.strerror}" if error.filename else f"Error: {error}")
