"""A site that a release made opens whole in today's code. The release is installed from git's history."""

import os
import sys
import tomllib
from pathlib import Path
from types import SimpleNamespace

import pytest

from tests.stack.forms import PASSWORD, FormUser
from tests.stack.services import TOOLS, Redis, wait_for
from tests.stack.site import ROOT, Person, Site

pytestmark = [pytest.mark.stack, pytest.mark.xdist_group("upgrade")]
RELEASES = tomllib.loads(Path(__file__).with_name("releases.toml").read_text())
SIMULATE = """
from pathlib import Path
from anonymize.simulate.sources import write_sources
write_sources(Path("sources"), genes=600, seed=1, live=0.4)
"""
SETS = ("held-out", "live", "later")
BOARDS = [f"sim/rounds/1/sets/{name}/{table}/" for name in SETS for table in ("leaderboard", "head-to-head", "terms")]
LISTS = [f"sim/{name}/" for name in ("submissions", "rounds", "teams", "people", "invitations")]
FIRST_PART = 100_000


def install(site, commit, python):
    """From here on, the site's commands are the release's."""
    uv = [Path(sys.executable).with_name("uv")]
    for name in ("PYTHONPATH", "PYTHONDONTWRITEBYTECODE"):
        site.env.pop(name, None)
    site.env["PATH"] = f"{TOOLS / 'bin'}{os.pathsep}{site.env['PATH']}"
    site.run("-C", ROOT, "archive", "--prefix=source/", "-o", site.folder / "source.tar", commit, program=["git"])
    site.run("-xf", "source.tar", program=["tar"])
    site.run("venv", "--no-python-downloads", "--python", python, "venv", program=uv)
    site.run("pip", "install", "--python", "venv", "-c", "source/constraints.txt", "./source", program=uv)
    site.program = [site.folder / "venv/bin/funcarena"]


def sign_up(site, name):
    user, address = FormUser(site), f"{name}@example.org"
    if name == "organizer":
        user.send(site.printed_link(r"http://\S+/setup/\S+"), email=address, password=PASSWORD)
    else:
        user.sign_up(address)
        user.confirm_printed_link(address)
    return Person(site, name, user.new_token())


def appoint_and_remove(organizer, person):
    address = f"{person.name}@example.org"
    invitation = organizer.post("sim/invitations/", email=address, role="organizer")["id"]
    person.post(f"{person.site.url}/api/v1/account/invitations/{invitation}/accept/")
    (seat,) = (seat for seat in organizer.rows("sim/people/") if seat["email"] == address)
    organizer.post(f"sim/people/{seat['id']}/remove/")


def contents(organizer):
    found = {path: organizer.rows(path) for path in BOARDS + LISTS}
    files = [f"sim/submissions/{one['id']}/file" for one in found["sim/submissions/"]]
    return found | {path: organizer.download(path) for path in [*files, "sim/release.zip"]}


def with_keys_of(old, new):
    """`new` without the fields that the API has gained since."""
    if isinstance(old, dict) and isinstance(new, dict):
        return {key: with_keys_of(old[key], new[key]) for key in old if key in new}
    if isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        return list(map(with_keys_of, old, new, strict=True))
    return new


@pytest.fixture(scope="module", params=RELEASES)
def old(request, tmp_path_factory):
    """A stopped site and its backup. Round 1 is closed, and round 2 was interrupted with work to do."""
    site = Site(tmp_path_factory.mktemp("released"))
    install(site, **RELEASES[request.param])
    site.run("-c", SIMULATE, program=[site.folder / "venv/bin/python"])
    site.run("build", "sources/challenge.toml", "--out", "built")
    site.run("predict", "diffusion", "built/release", "--out", "entry.tsv")
    entry = (site.folder / "entry.tsv").read_bytes()
    with site:
        site.serve()
        organizer, first, second, former = (sign_up(site, name) for name in ("organizer", "first", "second", "former"))
        site.publish("built")
        appoint_and_remove(organizer, former)
        for team, lines in ((first, None), (second, 300)):
            team.found_team()
            team.put(b"".join(entry.splitlines(keepends=True)[:lines])).raise_for_status()
        organizer.finished_jobs()
        organizer.close_round()
        organizer.post("sim/rounds/")
        assert {job["state"] for job in organizer.finished_jobs()} == {"done"}
    # With a broker and no worker, jobs stay pending.
    with Redis() as broker, site:
        site.serve(REDIS_URL=broker.url)
        wait_for(lambda: organizer.rows("sim/rounds/")[1]["stage"] == "open", "round 2")
        unscored = first.put(entry).raise_for_status().json()["id"]
        upload = second.begin_upload(len(entry))
        second.patch(upload, 0, entry[:FIRST_PART]).raise_for_status()
        organizer.post("sim/invitations/", email="invited@example.org", role="guest")
        organizer.post("sim/report/")
        before = contents(organizer)
        site.run("backup", "site.zip")
    assert len(before[BOARDS[0]]) == 4
    return SimpleNamespace(
        folder=site.folder,
        people=(organizer, first, second, former),
        contents=before,
        entry=entry,
        unscored=unscored,
        upload=upload.removeprefix(site.url),
    )


def assert_opens_whole(site, old, broker):
    organizer, first, second, former = (Person(site, person.name, person.token) for person in old.people)
    # At first without a worker, so that nothing changes under the comparison.
    with site:
        site.serve(REDIS_URL=broker.url)
        now = contents(organizer)
        for path, before in old.contents.items():
            assert with_keys_of(before, now[path]) == before, path
        assert first.get(f"sim/submissions/{old.unscored}/")["pending"]
        assert organizer.rows("sim/report/")[0]["pending"]
        refusal = former.http.post("sim/teams/", json={"name": "Insiders", "accept_rules": True})
        assert (refusal.is_client_error, "private data" in refusal.text) == (True, True)
        (user := FormUser(site)).send("/accounts/login/", login="first@example.org", password=PASSWORD)
        assert user.signed_in_as() == "first@example.org"
    with site:
        site.serve()
        upload = site.url + old.upload
        assert second.offset(upload) == FIRST_PART
        resumed = second.patch(upload, FIRST_PART, old.entry[FIRST_PART:]).raise_for_status().headers["Submission-Id"]
        assert [job for job in organizer.finished_jobs() if job["state"] != "done"] == []
        for team, number in ((first, old.unscored), (second, resumed)):
            assert team.receipt(number)["state"] == "scored"
            assert team.download(f"sim/submissions/{number}/file") == old.entry
        assert organizer.download("sim/report.zip").startswith(b"PK")
        site.printed_link("E-mail to invited@example.org")
        for path in BOARDS:
            assert with_keys_of(old.contents[path], organizer.rows(path)) == old.contents[path], path


def test_the_site_opens_in_place(tmp_path, old, broker):
    assert_opens_whole(Site(tmp_path, FUNCARENA_HOME=str(old.folder / "home")), old, broker)


def test_the_backup_restores_into_postgresql(tmp_path, old, broker, postgres):
    site = Site(tmp_path, DATABASE_URL=postgres.new_database())
    site.run("restore", old.folder / "site.zip")
    assert_opens_whole(site, old, broker)


def test_the_built_folder_still_scores(tmp_path, old):
    scored = Site(tmp_path).run("score", old.folder / "built", old.folder / "entry.tsv", "--out", "results")
    assert "held-out: 72 genes" in scored
