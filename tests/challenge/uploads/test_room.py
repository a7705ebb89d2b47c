"""Nobody can fill the site, and a full disk gets a clear reply."""

import errno
import sqlite3
from contextlib import closing
from datetime import timedelta

import pytest
from django.core.files.storage import default_storage
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import OperationalError, connection
from django.utils import timezone

from challenge.refusal import Refused, means_disk_full
from challenge.storage.discarding import remove_discarded
from challenge.storage.folder import DurableStorage
from challenge.submissions.budgets import drop_old_refusals
from challenge.uploads.models import Upload
from tests.challenge.uploads.requests import create, patch
from tests.challenge.world import run_jobs


def refused(world, role="captain"):
    submission = world.submit(role, b"x" * 60)
    run_jobs(kind="score")
    return submission.upload


def test_a_refused_file_is_dropped_after_three_days_and_no_other_is(world):
    old, recent, failed = refused(world), refused(world), world.submit(content=b"x")
    failed.move("failed")
    stored = [upload.chunks.get().stored_name for upload in (old, recent, failed.upload)]
    Upload.objects.exclude(pk=recent.pk).update(touched_at=timezone.now() - timedelta(days=3, minutes=1))
    drop_old_refusals()
    remove_discarded()
    assert list(map(default_storage.exists, stored)) == [False, True, True]
    world.get("captain", f"submissions/{old.submission.pk}/file", 410)
    assert "No longer kept" in world.page("captain", "submission", old.submission.pk)


@pytest.mark.parametrize(("budget", "sender"), [("PERSON_BYTES", "captain"), ("CHALLENGE_BYTES", "rival")])
def test_refused_files_give_way_and_then_the_budget_refuses(world, tus, settings, budget, sender):
    setattr(settings, budget, 100)
    early, upload = create(tus, "50")["Location"], refused(world, sender)
    world.submit(sender, b"x" * 60)
    assert Upload.objects.get(pk=upload.pk).dropped
    assert create(tus, "41").status_code == patch(tus, early, 0, b"x").status_code == 413
    assert create(tus, "40").status_code == 201


def test_a_finished_round_leaves_the_persons_budget(world, settings):
    settings.PERSON_BYTES = 100
    world.submit(content=b"x" * 60)
    with pytest.raises(Refused, match="past 100"):
        world.submit(content=b"x" * 60)
    world.challenge.rounds.update(results_shown_at=timezone.now())
    assert world.submit(content=b"x" * 60).pending


def test_a_person_keeps_ten_unfinished_uploads_and_none_on_a_team_that_they_left(world, tus):
    urls = [create(tus, "4")["Location"] for _ in range(11)]
    assert [tus.head(url).status_code for url in urls] == [404] + [200] * 10
    patch(tus, urls[-1], 0, b"ab")
    world.post("teammate", "team/leave/")
    world.post("captain", "team/leave/")
    assert (Upload.objects.count(), world.challenge.teams.count()) == (0, 1)


def test_the_reserve_stops_uploads_but_not_the_round(world, tus, settings):
    url = create(tus, "4")["Location"]
    world.submit()
    assert world.client("anonymous").get("/healthz").json()["disk"]
    settings.DISK_RESERVE_BYTES = 1 << 60
    page = world.client("captain")
    page.raise_request_exception = False
    replies = [
        create(tus, "4"),
        patch(tus, url, 0, b"ab"),
        tus.put("/api/v1/challenges/sim/files/large", bytes(100_000)),
        tus.post("/api/v1/challenges/sim/submissions/", {"file": SimpleUploadedFile("small", b"x")}),
        page.post(world.url("submit"), {"file": SimpleUploadedFile("small", b"x")}),
    ]
    assert {(reply.status_code, "disk is full" in reply.text) for reply in replies} == {(507, True)}
    health = world.client("anonymous").get("/healthz")
    assert (health.status_code, health.json()["disk"]) == (503, False)
    world.close()
    assert world.board()["Ours"]["rank"] == 1


def test_a_write_that_finds_the_disk_full_says_so_and_costs_no_quota(world, tus, monkeypatch):
    def fail(*arguments):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(DurableStorage, "_save", fail)
    tus.raise_request_exception = False
    reply = tus.put("/api/v1/challenges/sim/files/entry", b"x")
    assert (reply.status_code, "disk is full" in reply.json()["detail"]) == (507, True)
    assert not world.team.submissions.exists()


def test_a_full_database_is_recognized():
    with closing(sqlite3.connect(":memory:")) as database:
        database.executescript("PRAGMA max_page_count = 5; CREATE TABLE filler (bytes)")
        with pytest.raises(OperationalError) as failure, connection.wrap_database_errors:
            database.execute("INSERT INTO filler VALUES (zeroblob(1000000))")
    assert (means_disk_full(failure.value), means_disk_full(OperationalError("locked"))) == (True, False)
