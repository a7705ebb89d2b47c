import gc
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from anonymize.config import read_config
from anonymize.designs.build import build
from anonymize.simulate.sources import write_sources

settings.register_profile(
    "quick", derandomize=True, max_examples=60, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("quick")

# Collecting at the default rate rescans every imported library, and takes a good part of the run.
gc.set_threshold(200_000)

SHARED_DATA = Path(__file__).parents[2] / "shared" / "data"


@pytest.fixture(scope="session")
def shared_data():
    if not SHARED_DATA.is_dir():
        pytest.skip("the real data in ../shared/data is not here")
    return SHARED_DATA


@pytest.fixture(scope="session")
def sources(tmp_path_factory):
    """The challenge.toml of a small simulated organism."""
    return write_sources(tmp_path_factory.mktemp("sources"), genes=600, seed=1, live=0.4)


@pytest.fixture(scope="session")
def built(sources, tmp_path_factory):
    return build(read_config(sources), tmp_path_factory.mktemp("built") / "challenge")


@pytest.fixture(scope="session")
def yeast(shared_data, tmp_path_factory):
    return build(read_config(shared_data / "yeast" / "challenge.toml"), tmp_path_factory.mktemp("yeast") / "challenge")


@pytest.fixture(scope="session")
def funcarena():
    """Runs the real command, and checks its exit status."""

    def run(*arguments, fails=False, **options):
        command = [sys.executable, "-m", "funcarena", *map(str, arguments)]
        done = subprocess.run(command, capture_output=True, text=True, timeout=240, **options)
        assert (done.returncode != 0) == fails, done.stdout + done.stderr
        assert "Traceback" not in done.stderr
        return done

    return run
