"""Build a challenge, from source files or by simulation."""

from functools import cache
from pathlib import Path
lazy import atexit
lazy import shutil
lazy import tempfile

lazy import pandas as pd

from funcarena.arguments import Location, Progress, silent
from funcarena.notebook import ShownAsTable
from funcarena.release import Release
from scoring.built.overview import overview
from scoring.built.private import BuiltChallenge
lazy from anonymize.config import read_config
lazy from anonymize.designs.build import build as build_folder
lazy from anonymize.simulate.sources import write_sources

EXAMPLE_GENES = 600


class Challenge(ShownAsTable):
    """A built challenge: the release, and the truth that judges it. It stands for its folder wherever a path goes."""

    def __init__(self, folder: Location) -> None:
        self.path = Path(folder)
        self.built = BuiltChallenge(self.path)
        self.release = Release(self.built.release)

    def __fspath__(self) -> str:
        return str(self.path)

    @property
    def sets(self) -> pd.DataFrame:
        """Each evaluation set's `name`, whether it is `blind`, its `genes`, `positives` and `scorable` terms."""
        return pd.DataFrame(overview(self.built)["sets"])

    def _summary(self) -> tuple[str, pd.DataFrame]:
        return f"{self.release.title}, in {self.path}", self.sets


def build(settings: Location, out: Location, *, progress: Progress = silent) -> Challenge:
    """Build the challenge that a challenge.toml describes. `out` gets release/ and private/.

    Run again, it keeps the genes, aliases and split, and adds new prospective sets.
    A release's own challenge.toml builds a practice challenge from its training genes:

    >>> import funcarena
    >>> release = funcarena.example().release
    >>> funcarena.build(release.path / "challenge.toml", out="practice").sets["name"].tolist()
    ['held-out', 'training']
    """
    return Challenge(build_folder(read_config(Path(settings)), Path(out), progress).path)


def example(out: Location | None = None) -> Challenge:
    """A small simulated challenge, the same every time. Without `out`, its folder goes when Python ends.

    >>> import funcarena
    >>> funcarena.example().release.data_kinds
    {'domains': 'properties', 'expression': 'matrix', 'interactions': 'network', 'phenotypes': 'properties'}
    """
    if out is None:
        return Challenge(_temporary_example())
    with tempfile.TemporaryDirectory() as sources:
        return build(write_sources(Path(sources), genes=EXAMPLE_GENES), out)


@cache
def _temporary_example() -> Path:
    folder = tempfile.mkdtemp(prefix="funcarena-example-")
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    return example(Path(folder, "challenge")).path
