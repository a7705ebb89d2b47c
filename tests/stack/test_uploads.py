import socket
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta
from threading import Barrier

import pytest
from tusclient.client import TusClient

from tests.stack.services import wait_for
from tests.stack.site import Site, slowly

pytestmark = pytest.mark.stack
TUS = {"Tus-Resumable": "1.0.0"}


@pytest.fixture
def cast(tmp_path, services, built):
    """An organizer and two captains, on a site that has no worker yet."""
    with Site(tmp_path, **services) as site:
        organizer, *captains = site.people("organizer", "first", "second")
        site.publish(built.path)
        site.serve()
        for captain in captains:
            captain.found_team()
        yield organizer, *captains


def test_twenty_uploads_at_once_against_a_quota_of_three(cast):
    team, together = cast[1], Barrier(20)

    def body():
        # All twenty pass the early check, and only then send their last byte.
        yield b"x"
        together.wait(30)
        yield b"y"

    def upload(_):
        return team.http.put("sim/files/entry", content=body(), headers={"Content-Length": "2"}).status_code

    with ThreadPoolExecutor(20) as pool:
        assert sorted(pool.map(upload, range(20))) == [201] * 3 + [429] * 17
    assert team.get("sim/submissions/")["count"] == 3


def test_a_last_chunk_that_is_sent_twice_at_once_makes_one_submission(cast):
    organizer, team, _ = cast
    organizer.post("sim/rounds/1/edit/", daily_quota=99, total_quota=99)
    headers = TUS | {"Content-Type": "application/offset+octet-stream", "Upload-Offset": "0"}

    def finish(url, pause):
        time.sleep(pause)
        return team.http.patch(url, content=b"x", headers=headers).headers.get("Submission-Id")

    acknowledged = set()
    with ThreadPoolExecutor(2) as pool:
        for milliseconds in range(40):
            url = team.http.post("sim/uploads/", headers=TUS | {"Upload-Length": "1"}).headers["Location"]
            acknowledged |= set(pool.map(finish, [url] * 2, [0, milliseconds / 1000])) - {None}
    assert len(acknowledged) == 40
    assert {str(one["id"]) for one in team.get("sim/submissions/")["results"]} == acknowledged


def test_a_worker_that_is_told_to_stop_finishes_its_jobs_and_takes_no_more(cast, entry_file):
    organizer, *teams = cast
    for team in teams * 3:
        team.put(entry_file.read_bytes()).raise_for_status()

    def states():
        return {one["state"] for one in organizer.get("sim/submissions/")["results"]}

    worker = organizer.site.start("worker", "--queue", "scoring")
    wait_for(lambda: "scored" in states(), "the first result")
    worker.process.terminate()
    worker.process.wait(60)
    assert states() == {"scored", "queued"}


def test_the_last_byte_decides_however_late_the_worker_comes(cast, entry_file):
    organizer, punctual, late = cast
    content = entry_file.read_bytes()
    organizer.post("sim/rounds/1/edit/", deadline=(datetime.now(UTC) + timedelta(seconds=5)).isoformat())
    assert punctual.put(content).status_code == 201
    refusal = late.put(slowly(content, 2, pause=6))
    assert (refusal.status_code, "closed on" in refusal.text) == (403, True)
    organizer.site.start("worker")
    wait_for(lambda: organizer.get("sim/")["rounds"][0]["stage"] == "finished", "the results")
    assert set(organizer.standings()) == {"first", "Straw man", "Labels only"}


def drop_connection(team, method, path, headers, body):
    lines = [f"{method} {path} HTTP/1.1", "Host: 127.0.0.1", f"Authorization: Token {team.token}"]
    lines += [f"{name}: {value}" for name, value in headers.items()]
    with socket.create_connection(("127.0.0.1", team.site.port)) as connection:
        connection.sendall("\r\n".join(lines).encode() + b"\r\n\r\n" + body)
        connection.shutdown(socket.SHUT_WR)
        return connection.recv(100)


def test_a_public_tus_client_resumes_after_a_dropped_connection(cast, entry_file):
    team, content = cast[1], entry_file.read_bytes()
    client = TusClient(f"{team.site.url}/api/v1/challenges/sim/uploads/", {"Authorization": f"Token {team.token}"})
    with entry_file.open("rb") as file:
        uploader = client.uploader(file_stream=file, chunk_size=100_000, metadata={"filename": "größe.tsv"})
        uploader.upload_chunk()
        headers = {"Content-Type": "application/offset+octet-stream", "Content-Length": len(content) - 100_000}
        drop_connection(
            team, "PATCH", uploader.url, TUS | headers | {"Upload-Offset": 100_000}, content[100_000:900_000]
        )
        resumed = client.uploader(file_stream=file, url=uploader.url, chunk_size=1_000_000)
        assert resumed.offset == 900_000
        resumed.upload()
    (submission,) = team.get("sim/submissions/")["results"]
    assert submission["file_name"] == "größe.tsv"
    assert team.http.get(f"sim/submissions/{submission['id']}/file").content == content


@pytest.mark.parametrize(
    ("headers", "body"), [({"Content-Length": 99}, b"half"), ({"Transfer-Encoding": "chunked"}, b"4\r\nhalf\r\n")]
)
def test_half_a_file_is_never_a_submission(cast, headers, body):
    assert b" 400 " in drop_connection(cast[1], "PUT", "/api/v1/challenges/sim/files/entry", headers, body)
    assert cast[1].get("sim/submissions/")["count"] == 0


def test_curl_uploads_in_one_line(cast, entry_file):
    team = cast[1]
    curl = ["curl", "--fail", "-sS", "-H", f"Authorization: Token {team.token}"]
    subprocess.run([*curl, "-T", entry_file, f"{team.site.url}/api/v1/challenges/sim/files/"], check=True)
    subprocess.run(
        [*curl, "-T", "-", f"{team.site.url}/api/v1/challenges/sim/files/piped"],
        check=True,
        input=entry_file.read_bytes(),
    )
    found = [(one["file_name"], one["bytes"]) for one in team.get("sim/submissions/")["results"]]
    assert found == [(name, entry_file.stat().st_size) for name in ("piped", "diffusion.tsv")]
