"""The participant's commands, against a real site on SQLite with its own worker."""

import hashlib
import json
import re
import sys
from pathlib import Path

import pytest

from funcarena.client import transfer
from funcarena.client.site import Site as Connection
from scoring.built.release import Release
from scoring.errors import InputError
from tests.stack.services import free_port
from tests.stack.site import Site

pytestmark = pytest.mark.xdist_group("participant")


@pytest.fixture(scope="module")
def team(built, tmp_path_factory):
    folder = tmp_path_factory.mktemp("participant")
    with Site(folder, XDG_CONFIG_HOME=str(folder / "config"), XDG_CACHE_HOME=str(folder / "cache")) as site:
        organizer, captain = site.people("organizer", "captain")
        site.publish(built.path)
        site.serve()
        captain.found_team()
        organizer.post("sim/rounds/1/edit/", daily_quota=20)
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


def test_a_file_that_changes_while_it_is_sent_is_not_submitted(team, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    connection, path, before = Connection(team.site.url, team.token), tmp_path / "entry", team.get("sim/submissions/")
    connection.http.event_hooks = {
        "request": [lambda request: request.method == "PATCH" and path.write_text("second try")]
    }
    path.write_text("first")
    with pytest.raises(InputError, match="changed while it was being sent"):
        transfer.send_file(connection, "sim", path)
    assert team.get("sim/submissions/")["count"] == before["count"]


def test_a_lost_receipt_is_found_again_but_a_withdrawn_file_is_sent_anew(team, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    connection, path = Connection(team.site.url, team.token), tmp_path / "entry.tsv"
    release = Release(transfer.cached_release(connection, "sim"))
    path.write_text(f"{release.genes.names[0]}\t{release.terms.names[0]}\t1\n")

    def send_and_keep_the_bookmark(**texts):
        with monkeypatch.context() as patch:
            patch.setattr(Path, "unlink", lambda path: None)
            return transfer.send_file(connection, "sim", path, **texts)

    first = send_and_keep_the_bookmark(method="First")
    assert send_and_keep_the_bookmark() == first
    team.post(f"sim/submissions/{first}/withdraw/")
    assert (
        team.get(f"sim/submissions/{transfer.send_file(connection, 'sim', path, method='Again')}/")["method"] == "Again"
    )
    assert team.get(f"sim/submissions/{first}/")["method"] == "First"


def test_a_backup_holds_up_no_writer(team, tmp_path):
    write_during_the_dump = f"""
import pathlib, sqlite3
from challenge.startup import load_django
load_django()
from django.conf import settings
from challenge.hosting import backup
kept = backup._kept
def write_meanwhile(models):
    with sqlite3.connect(settings.HOME / "site.sqlite3", timeout=2) as other:
        print(other.execute("UPDATE challenges_round SET total_quota = 21").rowcount)
    return kept(models)
backup._kept = write_meanwhile
backup.write_backup(pathlib.Path({str(tmp_path / "site.zip")!r}))
"""
    assert team.site.run(program=(sys.executable, "-c", write_during_the_dump)) == "1\n"
