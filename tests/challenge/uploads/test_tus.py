from datetime import timedelta

import pytest
from django.core.files.storage import default_storage
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client
from django.utils import timezone

from challenge.storage.discarding import remove_discarded
from challenge.submissions.services import add_chunk
from challenge.uploads.models import Chunk, Upload
from challenge.uploads.receiving import Received
from challenge.uploads.services import expire_unfinished, read_upload
from tests.challenge.uploads.requests import UPLOADS, create, patch


def test_chunks_become_one_submission(world, tus):
    content = world.predictions()
    url = create(tus, str(len(content)))["Location"]
    assert patch(tus, url, 0, content[:1000])["Upload-Offset"] == tus.head(url)["Upload-Offset"] == "1000"
    assert patch(tus, url, 0, content[:1000]).status_code == 409
    number = patch(tus, url, 1000, content[1000:])["Submission-Id"]
    assert tus.head(url)["Submission-Id"] == number
    world.run_jobs()
    found = world.get("captain", f"submissions/{number}/")
    assert (found["state"], found["file_name"]) == ("scored", "ab.npy")
    assert world.get("captain", f"submissions/{number}/file") == content


def test_replies_have_the_headers_that_the_protocol_requires(tus):
    url = create(tus, "4", b"a")["Location"]
    assert tus.head(url)["Upload-Metadata"] == "filename YQ==,x"
    Upload.objects.update(touched_at=timezone.now() - timedelta(hours=5))
    override = {"Upload-Offset": "0", "X-HTTP-Method-Override": "PATCH"}
    written = tus.post(url, b"ab", "application/offset+octet-stream", headers=override)
    assert written["Upload-Offset"] == "2"
    assert written["Upload-Expires"] == tus.head(url)["Upload-Expires"] == patch(tus, url, 0, b"a")["Upload-Expires"]
    assert patch(Client(SERVER_NAME="localhost"), url, 2, bytes(100_000))["Tus-Resumable"] == "1.0.0"


def test_requests_against_the_protocol_are_refused(tus, monkeypatch):
    url = create(tus, "4")["Location"]
    assert tus.head(url, headers={"Tus-Resumable": "0.2.2"}).status_code == 412
    assert patch(tus, url, 0, b"abcd", "text/plain").status_code == 415
    assert patch(tus, url, 0, b"abcde").status_code == 413
    assert [create(tus, length).status_code for length in ("", "-1", "0", str(9 << 30))] == [400, 400, 400, 413]
    assert "creation" in Client(SERVER_NAME="localhost").options(UPLOADS)["Tus-Extension"]


def test_an_upload_that_ends_after_the_deadline_is_refused(world, tus):
    url = create(tus, "4")["Location"]
    patch(tus, url, 0, b"abc")
    world.pass_deadline()
    assert patch(tus, url, 3, b"d").status_code == 403
    assert not world.team.submissions.exists()


@pytest.mark.parametrize("how", ["deleted", "expired"])
def test_an_unfinished_upload_leaves_no_file(world, tus, how):
    kept, url = world.submit(), create(tus, "4")["Location"]
    patch(tus, url, 0, b"abc")
    stored = Chunk.objects.get(upload__length=4).stored_name
    Upload.objects.update(touched_at=timezone.now() - timedelta(days=2))
    tus.delete(url) if how == "deleted" else expire_unfinished()
    remove_discarded()
    assert tus.head(url).status_code == 404
    assert not default_storage.exists(stored)
    assert default_storage.exists(kept.upload.chunks.get().stored_name)


def test_a_large_body_is_not_read_from_a_stranger(world):
    assert world.client("anonymous").post("/accounts/login/", {"login": "x" * 100_000}).status_code == 401


def test_uploads_wait_when_their_threads_are_taken(world, tus, settings):
    settings.UPLOAD_THREADS = 0
    response = tus.put("/api/v1/challenges/sim/files/p.npy", world.predictions())
    assert (response.status_code, response["Retry-After"]) == (503, "5")
    assert tus.get("/api/v1/challenges/").status_code == 200


@pytest.mark.parametrize("stalled", [b"ab", b"abcd", b"abcdef"])
@pytest.mark.parametrize("resent", [b"abcd", b"abcdef"])
def test_a_resent_chunk_succeeds_whatever_the_stalled_request_stores_meanwhile(world, tus, stalled, resent):
    create(tus, "6")
    requests = [(Upload.objects.get(), data) for data in (stalled, resent)]
    for upload, data in requests:
        add_chunk(upload, Received(SimpleUploadedFile("chunk", data), timezone.now()))
    longer = max(stalled, resent)
    assert (b"".join(read_upload(upload)), upload.offset) == (longer, len(longer))
    assert world.team.submissions.count() == (longer == b"abcdef")


def test_an_upload_keeps_its_own_texts_whatever_a_teammate_sends_meanwhile(world, tus):
    url = create(tus, "4")["Location"]
    world.post("captain", f"{url.partition('/sim/')[2]}/describe/", method="Mine", outside_data="")
    patch(tus, url, 0, b"ab")
    world.post("teammate", "submissions/", file=SimpleUploadedFile("x", b"x"), method="Theirs", outside_data="STRING")
    page = world.page("captain", "workspace")
    assert all(text in page for text in ("Unfinished uploads", "2\xa0bytes of 4\xa0bytes", ">Mine</textarea>"))
    found = world.get("captain", f"submissions/{patch(tus, url, 2, b'cd')['Submission-Id']}/")
    assert (found["method"], found["outside_data"]) == ("Mine", "")


def test_a_finished_upload_is_outdated_once_sending_it_again_would_achieve_something(world, tus):
    def finished():
        number = patch(tus, url := create(tus, "1")["Location"], 0, b"x")["Submission-Id"]
        assert tus.head(url)["Submission-Outdated"] == "false"
        return url, number

    (superseded, _), (withdrawn, number) = finished(), finished()
    world.post("captain", f"submissions/{number}/withdraw/")
    assert [tus.head(url)["Submission-Outdated"] for url in (superseded, withdrawn)] == ["true", "true"]


def test_an_edit_of_the_outside_data_after_the_deadline_is_marked_in_public(entered):
    def declare(**texts):
        entered.post("captain", f"submissions/{entered.ours.pk}/describe/", **texts)
        return entered.board("live")["Ours"]["outside_data_at_deadline"]

    assert declare(outside_data="STRING") is None
    entered.close()
    assert declare(method="Told better") is None
    assert declare(outside_data="Nothing much") == declare(outside_data="") == "STRING"
    assert "Declaration edited late" in entered.page("anonymous", "board", 1, "held-out")
    assert "Until then: STRING" in entered.page("anonymous", "entry", entered.ours.pk)
