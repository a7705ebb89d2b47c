from base64 import b64encode
from datetime import timedelta

import pytest
from django.core.files.storage import default_storage
from django.test import Client
from django.utils import timezone

from challenge.storage.discarding import remove_discarded
from challenge.uploads.models import Chunk, Upload
from challenge.uploads.services import expire_unfinished

UPLOADS = "/api/v1/challenges/sim/uploads/"


@pytest.fixture
def tus(world):
    return Client(SERVER_NAME="localhost", headers={"Authorization": f"Token {world.token}", "Tus-Resumable": "1.0.0"})


def create(tus, length, name=b"../a\nb.npy"):
    return tus.post(
        UPLOADS, headers={"Upload-Length": length, "Upload-Metadata": f"filename {b64encode(name).decode()},x"}
    )


def patch(tus, url, offset, data, kind="application/offset+octet-stream"):
    return tus.patch(url, data, kind, headers={"Upload-Offset": str(offset)})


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
