"""The participant's commands, against a real site on SQLite with its own worker."""

import hashlib
import json
import re

import pytest

from challenge.client import transfer
from challenge.client.site import Site as Connection
from tests.stack.services import free_port
from tests.stack.site import Site

pytestmark = pytest.mark.xdist_group("participant")


@pytest.fixture(scope="module")
def team(built, tmp_path_factory):
    folder = tmp_path_factory.mktemp("participant")
    with Site(folder, XDG_CONFIG_HOME=str(folder / "config"), XDG_CACHE_HOME=str(folder / "cache")) as site:
        _, captain = site.people("organizer", "captain")
        site.publish(built.path)
        site.serve()
        captain.found_team()
        yield captain


def test_login_download_submit_and_status(team, funcarena):
    folder = team.site.folder

    def run(*arguments, **options):
        return funcarena(*arguments, env=team.site.env, cwd=folder, **options)

    assert "funcarena login" in run("status", "sim", fails=True).stderr
    assert "Invalid token" in run("login", team.site.url, "--token", "0" * 64, fails=True).stderr
    unanswered = run("login", f"http://127.0.0.1:{free_port()}", "--token", team.token, fails=True).stderr
    assert ("cannot reach" in unanswered, "Trying again" in unanswered) == (True, False)
    assert "captain@example.org" in run("login", f"{team.site.url}/challenges/sim/", "--token", team.token).stdout
    assert (folder / "config/funcarena/login.json").stat().st_mode & 0o077 == 0
    run("download", "sim")
    run("predict", "labels-only", "sim/release", "--out", "mine.tsv.gz")

    (folder / "bad.tsv").write_text("nobody\tSIM:0000002\t1\n")
    assert "bad.tsv, line 1: 'nobody' is not a gene" in run("submit", "sim", "bad.tsv", fails=True).stderr
    receipt = json.loads(run("submit", "sim", "mine.tsv.gz", "--method", "Labels", "--wait", "--json").stdout)
    digest = hashlib.sha256((folder / "mine.tsv.gz").read_bytes()).hexdigest()
    assert (receipt["state"], receipt["sha256"], receipt["method"]) == ("scored", digest, "Labels")
    shown = run("status", "sim", receipt["id"]).stdout
    live = team.get(f"sim/submissions/{receipt['id']}/results/")["results"][0]
    assert digest in shown
    assert re.search(rf"live +{live['standings'][-1]['mean_auc']:.3f}", shown)
    listing = run("status", "sim").stdout
    assert ("scored, counts" in listing, "bad.tsv" in listing, "Submissions left" in listing) == (True, False, True)


def test_interrupted_transfers_go_on_where_they_stopped(team, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    monkeypatch.setattr(transfer, "CHUNK_BYTES", 4)
    connection, offsets, statuses = Connection(team.site.url, team.token), [], []

    def watch(request):
        if request.method == "PATCH":
            offsets.append(request.headers["Upload-Offset"])
            if len(offsets) == 2:
                raise KeyboardInterrupt

    connection.http.event_hooks = {
        "request": [watch],
        "response": [lambda response: statuses.append(response.status_code)],
    }
    (tmp_path / "entry").write_bytes(b"0123456789")
    with pytest.raises(KeyboardInterrupt):
        transfer.send_file(connection, "sim", tmp_path / "entry")
    number = transfer.send_file(connection, "sim", tmp_path / "entry")
    assert offsets == ["0", "4", "4", "8"]
    assert team.http.get(f"sim/submissions/{number}/file").content == b"0123456789"

    archive = transfer.fetch_release(connection, "sim")
    whole = archive.read_bytes()
    archive.rename(archive.with_suffix(".part")).write_bytes(whole[:1000])
    assert (transfer.fetch_release(connection, "sim").read_bytes(), statuses[-1]) == (whole, 206)
