"""The Compose file and its recipes, as far as they can be tried without a Docker engine."""

import json
import os
import re
import shlex
import subprocess
import sys
from itertools import takewhile
from pathlib import Path

import httpx
import pytest
from django.conf import settings as defaults

from tests.stack.manual import code_block
from tests.stack.services import program, wait_for
from tests.stack.site import ROOT, Person, Site, play

pytestmark = pytest.mark.stack
REQUIRED = {
    "FUNCARENA_URL": "https://arena.example.org",
    "FUNCARENA_SECRET_KEY": "0123456789abcdef" * 4,
    "POSTGRES_PASSWORD": "x",
}


def docker_compose(*arguments, **variables):
    command = [program("docker-compose"), "-f", ROOT / "docker-compose.yml", *arguments]
    # No test may reach an engine, even where there is one.
    env = {"PATH": os.environ["PATH"], "DOCKER_HOST": "unix:///nonexistent/docker.sock", **variables}
    return subprocess.run(command, env=env, capture_output=True, text=True)


def compose(**variables):
    return docker_compose("--env-file", os.devnull, "config", "--format", "json", **variables)


def follow_recipe(words, site, folder):
    """Run a recipe of the manual in `folder`. The site's data folder stands for the container's /data."""
    image, home = (ROOT / "Dockerfile").read_text(), site.env["FUNCARENA_HOME"]
    assert (
        re.findall(r"(?m)^WORKDIR (.*)", image)
        == re.findall(r"install -d -o funcarena -m 700 (\S+)", image)
        == ["/data"]
    )
    Path(home).mkdir(exist_ok=True)
    env = site.env | {"PATH": f"{Path(sys.executable).parent}:{os.environ['PATH']}"}
    for line in code_block(words).splitlines():
        _, _, verb, *rest = shlex.split(line, comments=True)
        # Compose checks the options before it gives its help.
        checked = docker_compose(verb, *takewhile(lambda word: word.startswith("-"), rest), "--help")
        assert f"compose {verb} " in checked.stdout, checked.stderr
        if verb not in ("build", "up"):
            line = re.sub(r"docker compose (exec|run)( -\S+)* web", f"env -C {home}", line)
            line = line.replace("docker compose cp web:/data", f"cp {home}")
            assert not line.startswith("docker")
            subprocess.run(line, shell=True, check=True, cwd=folder, env=env)


def test_the_recipes_back_a_site_up_and_restore_it(tmp_path, postgres, built):
    old, new = (Site(tmp_path / name, DATABASE_URL=postgres.new_database()) for name in ("old", "new"))
    (organizer,) = old.people("organizer")
    old.publish(built.path)
    follow_recipe("funcarena backup site.zip\ndocker", old, tmp_path)
    follow_recipe("docker compose run", new, tmp_path)
    assert list(tmp_path.rglob("site.zip")) == [tmp_path / "site.zip"]
    with new:
        new.serve()
        assert Person(new, organizer.name, organizer.token).download("sim/release.zip").startswith(b"PK")


def test_the_documented_env_file_keeps_every_character_of_a_password(tmp_path):
    recipe = code_block("cat > .env").partition("docker compose")[0].replace("PASSWORD@", "a$b #c/d@e\\f@")
    subprocess.run(recipe, shell=True, check=True, cwd=tmp_path)
    described = docker_compose("--project-directory", tmp_path, "config", "--format", "json")
    # Compose writes each $ twice in its output.
    url = json.loads(described.stdout.replace("$$", "$"))["services"]["general"]["environment"]["EMAIL_URL"]
    assert url == "smtp+tls://USER:a$b #c/d@e\\f@mail.example.org:587"


def test_a_worker_that_is_stopped_has_time_for_the_longest_job():
    described = json.loads(compose(**REQUIRED).stdout)["services"]
    for worker in ("scoring", "general"):
        parts = re.findall(r"(\d+)([hms])", described[worker]["stop_grace_period"])
        assert sum(int(number) * {"h": 3600, "m": 60, "s": 1}[unit] for number, unit in parts) > defaults.JOB_SECONDS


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
            command = [sys.executable, "-m", "funcarena", *local(ours[name]["healthcheck"]["test"][2:])]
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
