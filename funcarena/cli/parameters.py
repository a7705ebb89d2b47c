"""Arguments and options that several commands take."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

type Decorator = Callable[[Callable[..., Any]], Callable[..., Any]]
# Unchecked here, since the readers name a missing or unreadable file themselves.
PATH = click.Path(path_type=Path, readable=False)


def path(name: str, metavar: str, help: str | None = None) -> Decorator:
    """An argument. It takes one or more if the metavar ends in an ellipsis."""
    several = metavar.endswith("...")
    return click.argument(name, metavar=metavar, type=PATH, help=help, required=True, nargs=-1 if several else 1)


def path_option(flag: str, metavar: str, help: str, **options: Any) -> Decorator:
    return click.option(flag, metavar=metavar, type=PATH, help=help, **options)


def out(metavar: str, help: str) -> Decorator:
    return path_option("--out", metavar, help, required=True)


release_folder = path("folder", "RELEASE", "The unpacked release folder.")
built_folder = path("folder", "DIR", "A folder that `funcarena build` wrote.")
prediction_file = path("file", "FILE", "The predictions.")
entry_files = path("files", "FILE...", "One prediction file for each entry.")
port = click.option(
    "--port", type=click.IntRange(1, 65535), default=8000, metavar="N", help="The port on this machine."
)
