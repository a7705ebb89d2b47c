"""A real site, run by the `funcarena` command, and people who use its API."""

import os
import re
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import httpx

from tests.stack.services import Process, free_port, listening, wait_for

FUNCARENA = (sys.executable, "-m", "funcarena")
ROOT = Path(__file__).parents[2]
SETTINGS = re.compile(r"FUNCARENA_|DJANGO_|AWS_|(DATABASE|REDIS|EMAIL)_URL")
TUS = {"Tus-Resumable": "1.0.0"}
MAKE_PEOPLE = """
import sys
from django.core.management import call_command
from challenge.startup import load_django
load_django()
call_command("migrate", verbosity=0)
from challenge.accounts.models import User
from challenge.accounts.services import create_token
from allauth.account.models import EmailAddress
for name in sys.argv[1:]:
    user = User.objects.create(email=f"{name}@example.org", may_organize=name == "organizer")
    EmailAddress.objects.create(user=user, email=user.email, verified=True, primary=True)
    print(create_token(user, "tests")[1])
"""


class Site:
    def __init__(self, folder, **settings):
        self.folder, self.port, self.processes = folder, free_port(), []
        self.url, self.program, self.trust = f"http://127.0.0.1:{self.port}", FUNCARENA, True
        folder.mkdir(parents=True, exist_ok=True)
        self.env = {name: value for name, value in os.environ.items() if not SETTINGS.match(name)}
        self.env |= {
            "FUNCARENA_HOME": str(folder / "home"),
            "FUNCARENA_URL": self.url,
            "PYTHONPATH": str(ROOT),
        } | settings

    def __enter__(self):
        return self

    def __exit__(self, *error):
        for process in self.processes:
            process.kill()

    def start(self, *arguments, ready=lambda: True, **settings):
        log = self.folder / f"{arguments[0]}-{len(self.processes)}.log"
        self.processes.append(
            Process([*self.program, *arguments], log, ready, env=self.env | settings, cwd=self.folder)
        )
        return self.processes[-1]

    def serve(self, **settings):
        self.web = self.start("serve", "--port", self.port, ready=self.answers, **settings)
        return self.web

    def answers(self):
        """An open port is not enough: `serve` opens it for an instant, to see whether it is free."""
        with suppress(httpx.TransportError):
            return listening(self.port) and httpx.get(f"http://127.0.0.1:{self.port}/healthz")

    def run(self, *arguments, program=None):
        done = subprocess.run(
            [*(program or self.program), *map(str, arguments)],
            env=self.env,
            cwd=self.folder,
            capture_output=True,
            text=True,
        )
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    def people(self, *names):
        """Accounts with tokens, made directly: the browser tests cover signing up."""
        tokens = self.run(*names, program=(sys.executable, "-c", MAKE_PEOPLE)).split()
        return [Person(self, name, token) for name, token in zip(names, tokens, strict=True)]

    def publish(self, built, slug="sim"):
        self.run("publish", built, "--slug", slug, "--organizer", "organizer@example.org")

    def printed_link(self, pattern):
        """The last such link on the server's console."""
        return wait_for(lambda: re.findall(pattern, self.web.log.read_text()), pattern)[-1]


class Person:
    def __init__(self, site, name, token):
        self.site, self.name, self.token = site, name, token
        headers = {"Authorization": f"Token {token}"}
        limits = httpx.Limits(max_keepalive_connections=0)
        self.http = httpx.Client(
            base_url=f"{site.url}/api/v1/challenges/", headers=headers, timeout=300, limits=limits, verify=site.trust
        )

    def get(self, path, **query):
        return self.http.get(path, params=query).raise_for_status().json()

    def post(self, path, **fields):
        response = self.http.post(path, json=fields)
        assert response.is_success, response.text
        return response.json()

    def found_team(self, slug="sim"):
        return self.post(f"{slug}/teams/", name=self.name, accept_rules=True)

    def put(self, content, slug="sim"):
        return self.http.put(f"{slug}/files/entry", content=content)

    def receipt(self, number, slug="sim"):
        def settled():
            found = self.get(f"{slug}/submissions/{number}/")
            return not found["pending"] and found

        return wait_for(settled, f"submission {number} to be scored")

    def close_round(self, slug="sim"):
        self.post(f"{slug}/rounds/1/close/")
        wait_for(lambda: self.get(f"{slug}/")["rounds"][0]["stage"] == "finished", "the results", 300, 0.5)

    def rows(self, path):
        return self.get(path, page_size=1000)["results"]

    def download(self, path):
        return self.http.get(path).raise_for_status().content

    def finished_jobs(self, slug="sim"):
        """The challenge's jobs, once none is waiting or running."""

        def ended():
            jobs = self.rows(f"{slug}/jobs/")
            return all(job["state"] in ("done", "failed") for job in jobs) and jobs

        return wait_for(ended, "every job to end", 300, 0.5)

    def begin_upload(self, length, slug="sim"):
        headers = TUS | {"Upload-Length": str(length)}
        return self.http.post(f"{slug}/uploads/", headers=headers).raise_for_status().headers["Location"]

    def offset(self, upload):
        return int(self.http.head(upload, headers=TUS).raise_for_status().headers["Upload-Offset"])

    def patch(self, upload, offset, content, headers=None):
        chunk = {"Content-Type": "application/offset+octet-stream", "Upload-Offset": str(offset)}
        return self.http.patch(upload, content=content, headers=TUS | chunk | (headers or {}))

    def standings(self, slug="sim", name="held-out"):
        rows = self.get(f"{slug}/rounds/1/sets/{name}/leaderboard/", page_size=1000)["results"]
        return {row["name"]: row["standings"] for row in rows}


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


def slowly(content, pieces, pause):
    step = -(-len(content) // pieces)
    for start in range(0, len(content), step):
        time.sleep(pause if start else 0)
        yield content[start : start + step]
