"""What can be deleted, and that its files go with it while nobody else's do."""

import io
import os
import shutil
import zipfile
from pathlib import Path

import pytest
from django.apps import apps
from django.core.files.storage import default_storage
from django.core.files.uploadedfile import SimpleUploadedFile

from challenge.audit.models import Event
from challenge.challenges.archives import open_built, unpacked
from challenge.challenges.models import Challenge
from challenge.home import remove_leftovers
from challenge.reports.curation import give_verdict
from challenge.reports.jobs import drop_old_reports
from challenge.storage.files import store_by_content, stored_names
from challenge.storage.models import Discarded
from challenge.workflows.folders import publish_folder
from tests.challenge.world import World, remove_all_discarded, run_jobs

SITE_WIDE = {"accounts", "audit", "jobs", "storage"}


@pytest.fixture
def own_storage(settings, tmp_path):
    """Other tests share the usual one."""
    settings.STORAGES = settings.STORAGES | {
        "default": settings.STORAGES["default"] | {"OPTIONS": {"location": tmp_path}}
    }


def files():
    remove_all_discarded()
    return set(stored_names(""))


def test_the_administrator_deletes_a_challenge_with_every_row_and_file(own_storage, entered):
    world, challenge = entered, entered.challenge
    world.post("organizer", "exports/")
    world.post("organizer", "pages/", title="A page", text="Text")
    world.post("organizer", "announcements/", title="News", text="Text")
    world.post("organizer", "links/", term="A https://a.example/{id}")
    world.post("organizer", "invitations/", email="guest@example.org")
    give_verdict(challenge, world.curator, "gene", "term", "unknown", "")
    challenge.studies.create(name="gold", state="failed").analyses.create(kind="petite", state="failed")
    release = world.built.release
    world.submit("rival", f"{release.genes.names[0]} {release.terms.names[0]} 1".encode())
    world.close()
    challenge.reports.create(state="failed", problem="Failed").evidence.create(term="term")
    assert {name.partition("/")[0] for name in files()} == {
        "builds",
        "entries",
        "releases",
        "uploads",
        "results",
        "exports",
        "studies",
    }

    world.post("administrator", "/account/challenges/sim/delete/", 400, confirmation="other")
    world.post("administrator", "/account/challenges/sim/delete/", confirmation="sim")
    ours = [model for model in apps.get_models() if model.__module__.startswith("challenge.")]
    assert [model for model in ours if model._meta.app_label not in SITE_WIDE and model.objects.exists()] == []
    assert files() == set()
    world.get("organizer", "", 404)
    assert "rival@example.org" in {letter.to[0] for letter in world.mail()}
    assert Event.objects.filter(challenge=challenge.pk, action="deleted a challenge").exists()
    assert not publish_folder(world.built.path, slug="sim").events.filter(action="founded a team").exists()


def test_deleting_a_draft_spares_the_files_that_another_challenge_shares(own_storage, db, built):
    world = World(built, draft=True)
    other = publish_folder(built.path, slug="other", organizer=world.organizer.email)
    world.post("organizer", "/challenges/other/delete/", 409)
    world.post("organizer", "delete/")
    assert (list(Challenge.objects.all()), files()) == ([other], {other.build.archive, other.build.release})


def test_content_that_is_stored_again_is_no_longer_discarded(own_storage, db, built, tmp_path_factory):
    world = World(built, draft=True)
    copy = shutil.copy(default_storage.path(world.challenge.build.release), tmp_path_factory.mktemp("copy"))
    world.post("organizer", "delete/")
    assert {store_by_content("releases", Path(copy))} == files()


def test_a_hidden_snapshot_is_deleted_whole_and_its_name_is_free_again(entered, sources):
    entered.post("organizer", "sets/held-out/delete/", 409)
    entered.close()
    entered.post("organizer", "sets/later/delete/")
    assert "being deleted" in entered.post("organizer", "sets/later/reveal/", 409)["detail"]
    release = entered.challenge.build.release
    entered.run_jobs()
    assert "later" not in {one["name"] for one in entered.get("anonymous", "")["sets"]}
    assert "later" not in open_built(entered.challenge).sets
    assert "sets/later.tsv" not in zipfile.ZipFile(io.BytesIO(entered.get("organizer", "truth.zip"))).namelist()
    assert (entered.challenge.build.release, entered.board()["Ours"]["rank"]) == (release, 1)

    file = SimpleUploadedFile("later.gaf", sources.with_name("later.gaf").read_bytes())
    entered.post("organizer", "snapshots/", name="later", file=file)
    entered.run_jobs()
    entered.reveal_set()
    assert entered.board("later")["Ours"]["rank"] == 1
    entered.post("organizer", "sets/later/delete/", 409)


def test_an_export_is_deleted_even_while_it_is_written(own_storage, world):
    before = files()
    early, late = (world.post("organizer", "exports/")["id"] for _ in range(2))
    world.post("organizer", f"exports/{early}/delete/")
    run_jobs(kind="export")
    assert len(files() - before) == 1
    world.post("organizer", f"exports/{late}/delete/")
    assert files() == before


def test_only_the_latest_finished_report_stays(world):
    reports = world.challenge.reports
    reports.create(state="done", archive="old").evidence.create(term="term", archive="drawing")
    reports.create(state="failed", problem="Failed")
    drop_old_reports()
    assert reports.count() == 2
    newer = reports.create(state="done", archive="new")
    drop_old_reports()
    assert list(reports.all()) == [newer]
    assert set(Discarded.objects.values_list("stored_name", flat=True)) == {"old", "drawing"}


def test_an_unpacked_archive_goes_when_nobody_reads_it_and_comes_back(world, settings, tmp_path):
    settings.HOME = tmp_path
    for name in ("cache/ontologies", "tmp"):
        (tmp_path / name).mkdir(parents=True)
    read, unread = map(unpacked, (world.challenge.build.archive, world.challenge.build.release))
    for folder in (tmp_path / "cache").iterdir():
        os.utime(folder, (0, 0))
    unpacked(world.challenge.build.archive)
    remove_leftovers(tmp_path, 3600)
    assert {path.name for path in (tmp_path / "cache").iterdir()} == {read.name, "ontologies"}
    assert (unpacked(world.challenge.build.release), unread.is_dir()) == (unread, True)
