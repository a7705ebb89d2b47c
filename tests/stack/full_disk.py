"""Fill a real site's disk. `make faults` runs this in a mount namespace, so that the small disk goes when it ends."""

import os
import shutil
import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory

import httpx

from anonymize.config import read_config
from anonymize.designs.build import build
from anonymize.simulate.sources import write_sources
from tests.stack.site import FUNCARENA, Site

DISK_BYTES, RESERVE_BYTES = 200 << 20, 50 << 20


def leave_free(disk, size):
    filler = disk / "filler"
    filler.unlink(missing_ok=True)
    with filler.open("wb") as file:
        # The site may write between measuring the room and taking it.
        for attempts_left in reversed(range(10)):
            try:
                os.posix_fallocate(file.fileno(), 0, shutil.disk_usage(disk).free - size)
                break
            except OSError:
                if not attempts_left:
                    raise


def fails_plainly(site, *arguments, **settings):
    done = subprocess.run([*FUNCARENA, *map(str, arguments)], env=site.env | settings, capture_output=True, text=True)
    assert (done.returncode, "disk is full" in done.stderr, "Traceback" in done.stderr) == (1, True, False), done.stderr


def drill(site, disk, built):
    organizer, early, late = site.people("organizer", "early", "late")
    site.publish(built.path)
    site.serve()
    entry = site.folder / "entry.npy"
    site.run("predict", "diffusion", built.release.path, "--out", entry)
    content = entry.read_bytes()
    for team in (early, late):
        team.found_team()
    early.receipt(early.put(content).json()["id"])
    upload = late.begin_upload(len(content))
    late.patch(upload, 0, content[:1000]).raise_for_status()
    organizer.finished_jobs()
    login = {"FUNCARENA_SITE": site.url, "FUNCARENA_TOKEN": late.token, "XDG_CACHE_HOME": str(site.folder)}

    for free in (RESERVE_BYTES // 2, 0):
        leave_free(disk, free)
        for reply in (late.put(content), late.patch(upload, 1000, content[1000:])):
            assert (reply.status_code, "disk is full" in reply.text) == (507, True), reply.text
        fails_plainly(site, "submit", "sim", entry, **login)
        health = httpx.get(f"{site.url}/healthz")
        assert (health.status_code, health.json()["disk"]) == (503, False)
        assert httpx.get(f"{site.url}/challenges/sim/leaderboard/", follow_redirects=True).status_code == 200
        print(f"  With {free >> 20} MiB free, uploads are refused plainly, /healthz says why, and pages open.")
    fails_plainly(site, "backup", disk / "site.zip")
    fails_plainly(site, "publish", built.path, "--slug", "another", "--organizer", "organizer@example.org")
    # The database's files may have a little room left inside.
    replies = (organizer.http.post("sim/pages/", json={"title": "Long", "text": "x" * 50_000}) for _ in range(500))
    assert next(reply for reply in replies if not reply.is_success).status_code == 507

    (disk / "filler").unlink()
    number = late.patch(upload, late.offset(upload), content[1000:]).raise_for_status().headers["Submission-Id"]
    leave_free(disk, RESERVE_BYTES // 2)
    organizer.close_round()
    assert {"early", "late"} <= set(organizer.standings())
    assert late.download(f"sim/submissions/{number}/file") == content
    print("  The upload went on once there was room, and the round closed on the reserve alone.")


def main():
    print("A full disk", flush=True)
    with TemporaryDirectory(prefix="funcarena-faults-") as scratch:
        folder, disk = Path(scratch), Path(scratch, "disk")
        built = build(read_config(write_sources(folder / "sources", genes=600)), folder / "built")
        disk.mkdir()
        subprocess.run(["mount", "-t", "tmpfs", "-o", f"size={DISK_BYTES}", "small", disk], check=True)
        settings = {"FUNCARENA_HOME": str(disk / "home"), "FUNCARENA_DISK_RESERVE_BYTES": str(RESERVE_BYTES)}
        try:
            with Site(folder / "site", **settings) as site:
                drill(site, disk, built)
        finally:
            subprocess.run(["umount", "--lazy", disk], check=True)


if __name__ == "__main__":
    main()
