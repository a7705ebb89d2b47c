import pytest
import redis
from playwright.sync_api import expect, sync_playwright

from scoring.formats.predictions.write import write_predictions
from scoring.methods.catalogue import run_method
from tests.stack.services import ObjectStore, Postgres, Redis, program
from tests.stack.site import Site


@pytest.fixture(scope="session")
def postgres():
    with Postgres() as server:
        yield server


@pytest.fixture(scope="session")
def broker():
    with Redis() as server:
        yield server


@pytest.fixture(scope="session")
def object_store():
    with ObjectStore() as server:
        yield server


@pytest.fixture
def services(postgres, broker):
    """The settings for an empty database and an empty broker."""
    redis.from_url(broker.url).flushall()
    return {"DATABASE_URL": postgres.new_database(), "REDIS_URL": broker.url}


@pytest.fixture
def hosted(tmp_path, services):
    """An empty site on PostgreSQL, Redis and Celery."""
    with Site(tmp_path / "site", **services) as site:
        site.serve()
        site.start("worker")
        yield site


@pytest.fixture(scope="session")
def entry_file(built, tmp_path_factory):
    path, release = tmp_path_factory.mktemp("entries") / "diffusion.tsv", built.release
    write_predictions(path, run_method("diffusion", release), release.genes, release.terms)
    return path


@pytest.fixture
def browser():
    expect.set_options(timeout=90_000)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program("chromium"), args=["--disable-background-networking"])
