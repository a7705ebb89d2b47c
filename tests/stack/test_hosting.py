import json
import os
import subprocess
import sys
from pathlib import Path

import httpx
import pytest

from tests.stack.services import ObjectStore, Process, listening, program, wait_for
from tests.stack.site import ROOT, Site

pytestmark = pytest.mark.stack
REQUIRED = {
    "FUNCARENA_URL": "https://arena.example.org",
    "FUNCARENA_SECRET_KEY": "0123456789abcdef" * 4,
    "POSTGRES_PASSWORD": "x",
}


def play(site, built, entry_file):
    """Two teams enter, and the round closes. Returns the organizer."""
    organizer, *captains = site.people("organizer", "first", "second")
    site.publish(built.path)
    for captain, lines in zip(captains, (None, 300), strict=True):
        captain.found_team()
        content = b"".join(entry_file.read_bytes().splitlines(keepends=True)[:lines])
        assert captain.receipt(captain.put(content).json()["id"])["state"] == "scored"
    organizer.close_round()
    return organizer


def everything(organizer):
    submissions = organizer.get("sim/submissions/")["results"]
    files = [organizer.http.get(f"sim/submissions/{one['id']}/file").raise_for_status().content for one in submissions]
    boards = [organizer.standings(name=name) for name in ("held-out", "live", "later")]
    return (
        submissions,
        files,
        boards,
        organizer.get("sim/rounds/1/sets/held-out/terms/")["results"],
        organizer.get("sim/rounds/"),
    )


def compose(**variables):
    command = [
        program("docker-compose"),
        "--env-file",
        os.devnull,
        "-f",
        ROOT / "docker-compose.yml",
        "config",
        "--format",
        "json",
    ]
    return subprocess.run(command, env={"PATH": os.environ["PATH"], **variables}, capture_output=True, text=True)


@pytest.mark.parametrize("missing", REQUIRED)
def test_the_compose_file_has_no_default_secret(missing):
    assert missing in compose(**{name: value for name, value in REQUIRED.items() if name != missing}).stderr


def test_the_compose_file_commands_run_a_site_that_notices_a_dead_worker(tmp_path, services, built, entry_file):
    described = json.loads(compose(**REQUIRED).stdout)["services"]
    assert all("healthcheck" in service for service in described.values())
    ours = {name: service for name, service in described.items() if service["command"][0] == "funcarena"}
    assert {service["user"] for service in ours.values()} == {"funcarena"}
    settings = {"FUNCARENA_LOG_FORMAT": "json", "FUNCARENA_JOB_LEASE_SECONDS": "8", "FUNCARENA_METRICS_TOKEN": "t"}
    with Site(tmp_path, **services, **settings) as site:

        def local(words):
            return [{"8000": str(site.port), "0.0.0.0": "127.0.0.1"}.get(word, word) for word in words]

        def healthy(name):
            command = [sys.executable, "-m", "challenge", *local(ours[name]["healthcheck"]["test"][2:])]
            return subprocess.run(command, env=site.env, capture_output=True).returncode == 0

        running = {}
        for name in ("web", "scoring", "general", "sweep"):
            running[name] = site.start(*local(ours[name]["command"][1:]))
            wait_for(lambda name=name: healthy(name), name)
        assert play(site, built, entry_file).standings()["first"][-1]["rank"] == 1
        assert httpx.get(f"{site.url}/healthz").status_code == 200
        metrics = httpx.get(f"{site.url}/metrics", headers={"Authorization": "Bearer t"}).text
        assert 'funcarena_job_seconds_count{queue="scoring"} 4.0' in metrics
        lines = list(map(json.loads, running["scoring"].log.read_text().splitlines()))
        assert [line["state"] for line in lines if "job" in line] == ["done"] * 4

        running["scoring"].kill()
        wait_for(lambda: httpx.get(f"{site.url}/healthz").status_code == 503, "the health page to notice")
        assert (httpx.get(f"{site.url}/healthz").json()["scoring"], healthy("scoring"), healthy("web")) == (
            False,
            False,
            True,
        )


def test_with_s3_nothing_is_shared_on_disk_and_a_backup_restores_anywhere(
    tmp_path, services, postgres, built, entry_file
):
    with ObjectStore() as s3, Site(tmp_path / "first", **services, **s3.settings) as site:
        site.serve()
        for queue in ("scoring", "general"):
            site.start("worker", "--queue", queue, FUNCARENA_HOME=str(tmp_path / queue))
        organizer = play(site, built, entry_file)
        before = everything(organizer)
        release = organizer.http.get("sim/release.zip").content
        rest = organizer.http.get("sim/release.zip", headers={"Range": "bytes=1000-"})
        assert (release[:2], rest.status_code, rest.content) == (b"PK", 206, release[1000:])
        assert not list(tmp_path.glob("**/files/*"))
        site.run("backup", tmp_path / "s3.zip")

    # From PostgreSQL and S3 to SQLite and a folder, and from there to PostgreSQL again.
    for source, target, settings in (
        ("s3", "sqlite", {}),
        ("sqlite", "postgres", {"DATABASE_URL": postgres.new_database()}),
    ):
        with Site(tmp_path / target, **settings) as site:
            site.run("restore", tmp_path / f"{source}.zip")
            # Back to the first release's schema, so that starting the site must migrate every row.
            for app in ("uploads", "studies"):
                site.run("migrate", app, "0001", program=(sys.executable, ROOT / "manage.py"))
            site.serve()
            organizer.http.base_url = f"{site.url}/api/v1/challenges/"
            assert everything(organizer) == before
            organizer.post("sim/pages/", title="New rows", text="do not collide with restored ones")
            site.run("backup", tmp_path / f"{target}.zip")
            with pytest.raises(AssertionError, match="not empty"):
                site.run("restore", tmp_path / f"{source}.zip")


def test_the_deployment_check_is_clean(tmp_path):
    site = Site(tmp_path, **REQUIRED)
    assert "no issues" in site.run(
        "check", "--deploy", "--fail-level", "WARNING", program=(sys.executable, ROOT / "manage.py")
    )


@pytest.mark.parametrize("way", ["git", "wheel"])
def test_installed_outside_the_checkout(tmp_path, sources, way):
    uv, site = Path(sys.executable).with_name("uv"), Site(tmp_path)
    del site.env["PYTHONPATH"]
    site.run("venv", "--python", sys.executable, "venv", program=[uv])
    package = f"git+file://{ROOT}"
    if way == "wheel":
        site.run("build", "--wheel", "--out-dir", ".", ROOT, program=[uv])
        package = next(tmp_path.glob("*.whl"))
    site.run("pip", "install", "--python", "venv", "-c", ROOT / "constraints.txt", package, program=[uv])
    installed = [tmp_path / "venv/bin/funcarena"]
    site.run("build", sources, "--out", "built", program=installed)
    site.run("predict", "straw-man", "built/release", "--out", "p.tsv", program=installed)
    assert "held-out: 72 genes" in site.run("score", "built", "p.tsv", "--out", "results", program=installed)
    log = tmp_path / "demo.log"
    demo = Process(
        [*installed, "demo", "--port", site.port], log, lambda: listening(site.port), env=site.env, cwd=tmp_path
    )
    try:
        wait_for(lambda: "Ctrl-C" in log.read_text() or demo.process.poll() is not None, "the demo", 300)
        assert "▲" in httpx.get(f"{site.url}/challenges/finished/leaderboard/", follow_redirects=True).text
        assert httpx.get(f"{site.url}/static/board.css").status_code == 200
    finally:
        demo.process.terminate()
        demo.process.wait()


def test_orcid_is_offered_where_it_is_configured(tmp_path):
    with Site(tmp_path, ORCID_CLIENT_ID="APP-TEST", ORCID_CLIENT_SECRET="not real") as site:
        site.serve()
        assert "/accounts/orcid/login/" in httpx.get(f"{site.url}/accounts/login/").text
