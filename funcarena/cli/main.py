"""The `funcarena` command. Its modules import lazily, so that every command starts fast."""

import io
import signal
import sys

import click

from challenge.processes import tune_for_batch_work
from challenge.refusal import Refused, means_disk_full
from funcarena.cli import cafa, hosting, offline, participant, reports, site, studies
from scoring.errors import InputError

SECTIONS: dict[str, tuple[click.Command, ...]] = {
    "Run a site": (site.demo, site.serve, site.publish),
    "Build and score": (
        offline.build,
        offline.predict,
        offline.check,
        offline.score,
        offline.cross_validate,
        cafa.cafa,
    ),
    "Take part": (participant.login, participant.download, participant.submit, participant.status),
    "Analyse": (reports.report, reports.evidence, studies.robustness, studies.standards, studies.study, studies.assay),
    "Keep a site running": (hosting.worker, hosting.sweep, hosting.health, hosting.backup, hosting.restore),
}


class Commands(click.Group):
    def invoke(self, ctx: click.Context) -> object:
        try:
            return super().invoke(ctx)
        except KeyboardInterrupt:
            # Ctrl-C is how a server is stopped. Click would call that "Aborted!", and exit as after an error.
            sys.exit(128 + signal.SIGINT)

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for title, commands in SECTIONS.items():
            with formatter.section(title):
                formatter.write_dl([(f"{command.name:14}", command.get_short_help_str(200)) for command in commands])


@click.group(
    cls=Commands,
    commands=[command for commands in SECTIONS.values() for command in commands],
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 120, "show_default": True},
)
@click.version_option(package_name="funcarena")
def app() -> None:
    """Build, host and score gene function prediction challenges."""


def main() -> None:
    # Unwind on a polite kill as on Ctrl-C, so that drafts are removed and child processes end.
    signal.signal(signal.SIGTERM, lambda number, frame: sys.exit(128 + number))
    # Many encodings lack × or a dash. Standard error already escapes what it cannot write, and JSON is ASCII.
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")
    tune_for_batch_work()
    try:
        app(prog_name="funcarena")
    except (InputError, Refused) as error:
        sys.exit(f"Error: {error}")
    except Exception as error:
        if means_disk_full(error):
            sys.exit("Error: the disk is full. Free some space, and run the command again.")
        if not isinstance(error, OSError):
            raise
        sys.exit(f"Error: {error.filename}: {error.strerror}" if error.filename else f"Error: {error}")
