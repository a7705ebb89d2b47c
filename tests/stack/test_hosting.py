import sys

import pytest

from tests.stack.site import ROOT, Site, play

pytestmark = pytest.mark.stack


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


@pytest.mark.xdist_group("s3")
def test_with_s3_nothing_is_shared_on_disk_and_a_backup_restores_anywhere(
    tmp_path, services, postgres, object_store, built, entry_file
):
    with Site(tmp_path / "first", **services, **object_store.new_bucket()) as site:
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
            site.serve()
            organizer.http.base_url = f"{site.url}/api/v1/challenges/"
            assert everything(organizer) == before
            organizer.post("sim/pages/", title="New rows", text="do not collide with restored ones")
            site.run("backup", tmp_path / f"{target}.zip")
            with pytest.raises(AssertionError, match="not empty"):
                site.run("restore", tmp_path / f"{source}.zip")


def test_the_deployment_check_is_clean(tmp_path):
    site = Site(tmp_path, FUNCARENA_URL="https://arena.example.org", FUNCARENA_SECRET_KEY="0123456789abcdef" * 4)
    assert "no issues" in site.run(
        "check", "--deploy", "--fail-level", "WARNING", program=(sys.executable, ROOT / "manage.py")
    )
