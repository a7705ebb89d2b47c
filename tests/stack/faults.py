"""Break a real site while uploads stream in, then check that nothing was lost. `make faults` runs this."""

import hashlib
import io
import os
import sys
import threading
import time
from collections import Counter
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

import httpx
import numpy as np
import psutil
import psycopg2
import redis
from celery import Celery

from anonymize.config import read_config
from anonymize.designs.build import build
from anonymize.simulate.sources import write_sources
from funcarena.client import transfer
from funcarena.client.site import Site as Connection
from tests.stack.services import Postgres, Redis, wait_for
from tests.stack.site import Site, slowly

TEAMS = 60
UPLOAD_EVERY_SECONDS = 3
SETTINGS = {"FUNCARENA_JOB_LEASE_SECONDS": "8", "FUNCARENA_API_RATE": "100000/minute"}


class Drill:
    """Each team uploads one file, so a lost or doubled upload changes the leaderboard."""

    def __init__(self, site, built):
        self.site, self.built, self.acknowledged, self.lock = site, built, {}, threading.Lock()
        self.organizer, *self.waiting = site.people("organizer", *(f"team{number}" for number in range(TEAMS)))
        for slug in ("sim", "calm"):
            site.publish(built.path, slug)

    def next_team(self):
        with self.lock:
            team = self.waiting.pop()
        release, random = self.built.release, np.random.default_rng(int(team.name.removeprefix("team")))
        scores, truth = random.random((len(release.genes), len(release.terms))), self.built.sets["held-out"]
        scores[truth.positives.genes, truth.positives.terms] **= random.random()
        np.save(content := io.BytesIO(), scores)
        team.content = content.getvalue()
        return team

    def send(self, team):
        """With the product's own client, which resumes and tries again."""
        path = self.site.folder / f"{team.name}.npy"
        path.write_bytes(team.content)
        self.acknowledged[team] = transfer.send_file(Connection(self.site.url, team.token), "sim", path)
        return self.acknowledged[team]

    def under_uploads(self, *faults):
        for team in self.waiting:
            team.found_team()
        stop, errors = threading.Event(), []

        def stream():
            # Some teams are kept for the faults that need an upload of their own.
            while len(self.waiting) > 8 and not stop.wait(UPLOAD_EVERY_SECONDS):
                try:
                    self.send(self.next_team())
                except Exception as error:
                    errors.append(error)

        uploader = threading.Thread(target=stream)
        uploader.start()
        try:
            for fault in faults:
                start = time.monotonic()
                fault(self)
                print(f"  {fault.__name__.replace('_', ' ')}: {time.monotonic() - start:.0f} s", flush=True)
        finally:
            stop.set()
            uploader.join()
        assert not errors, errors

    def jobs(self):
        return self.organizer.get("sim/jobs/", page_size=1000)["results"]

    def job_of(self, number):
        return next(job["id"] for job in self.jobs() if job["title"].startswith(f"Score submission {number} "))

    def audit(self):
        self.organizer.finished_jobs()
        listed = {
            one["id"]: one for one in self.organizer.get("sim/submissions/", page_size=1000)["results"] if one["round"]
        }
        assert sorted(listed) == sorted(self.acknowledged.values()), (
            "a submission is missing, or one was never acknowledged"
        )
        for team, number in self.acknowledged.items():
            assert team.http.get(f"sim/submissions/{number}/file").content == team.content
            results = [row["set"] for row in self.organizer.get(f"sim/submissions/{number}/results/")["results"]]
            used = 20 - team.get("sim/team/")["quota"]["left_in_total"]
            if listed[number]["state"] == "scored":
                assert (sorted(results), used) == (sorted(self.built.sets), 1)
                assert listed[number]["sha256"] == hashlib.sha256(team.content).hexdigest()
            else:
                assert (listed[number]["state"], results, used) == ("failed", [], 0)
                assert listed[number]["problem"]
        states = Counter(one["state"] for one in listed.values())
        retried = sum(job["attempts"] > 1 for job in self.jobs())
        print(
            f"  {len(listed)} uploads acknowledged and intact: {states['scored']} with one result for each set,",
            end=" ",
        )
        print(f"{states['failed']} failed with a stated cause and refunded. {retried} jobs ran again; none is stuck.")

    def compare_with_an_undisturbed_run(self):
        self.organizer.post("sim/rescore/")
        for team in self.acknowledged:
            team.found_team("calm")
            team.put(team.content, "calm").raise_for_status()
        for slug in ("sim", "calm"):
            self.organizer.close_round(slug)
        for name in ("held-out", "later"):
            shaken, calm = (self.organizer.standings(slug, name) for slug in ("sim", "calm"))
            assert len(shaken) == len(self.acknowledged) + 2
            assert shaken == calm
        print(f"  After a rescore, the leaderboards of {len(shaken)} entries equal an undisturbed run's.")


def kill_a_worker_in_mid_job(drill):
    number = drill.send(drill.next_team())
    parent, words = psutil.Process(drill.worker.process.pid), {"challenge.jobs.child", str(drill.job_of(number))}
    wait_for(lambda: any(words <= set(_words(child)) for child in parent.children()), "its job", pause=0.01)
    drill.worker.kill()
    drill.worker.start()
    wait_for(lambda: any("its worker stopped" in job["log"] for job in drill.jobs()), "the sweep", pause=0.5)
    assert drill.organizer.receipt(number)["state"] == "scored"


def _words(process):
    try:
        return process.cmdline()
    except psutil.Error:
        return []


def _finish(drill, team, url):
    offset = team.offset(url)
    response = team.patch(url, offset, team.content[offset:])
    if response.is_success:
        drill.acknowledged[team] = int(response.headers["Submission-Id"])
    return response.status_code


def kill_the_web_process_in_mid_upload(drill):
    team, web = drill.next_team(), drill.site.web
    url, rest = team.begin_upload(len(team.content)), team.content[1000:]
    team.patch(url, 0, team.content[:1000]).raise_for_status()
    killer = threading.Timer(0.5, web.kill)
    killer.start()
    try:
        team.patch(url, 1000, slowly(rest, 20, 0.2), {"Content-Length": str(len(rest))})
    except httpx.TransportError:
        killer.join()
    else:
        raise AssertionError("the upload outlived its server")
    web.start()
    assert _finish(drill, team, url) == 204


def flush_and_restart_redis(drill):
    drill.worker.kill()
    lost = drill.send(drill.next_team())
    redis.from_url(drill.redis.url).flushall()
    drill.worker.start()
    assert drill.organizer.receipt(lost)["state"] == "scored"
    drill.redis.stop()
    unannounced = drill.send(drill.next_team())
    assert drill.organizer.receipt(unannounced)["state"] == "scored"
    drill.redis.start()


def restart_postgres(drill):
    number = drill.send(drill.next_team())
    drill.postgres.stop()
    time.sleep(3)
    drill.postgres.start()
    assert drill.organizer.receipt(number)["state"] == "scored"


def deliver_a_job_twice(drill):
    number = drill.send(drill.next_team())
    job = drill.job_of(number)
    with Celery(broker=drill.redis.url) as broker:
        broker.send_task("work", ("scoring",), queue="scoring")
        drill.organizer.receipt(number)
        wait_for(lambda: any(one["id"] == job and one["state"] == "done" for one in drill.jobs()), "the job")
        # And once more in earnest, as if its worker had died just before recording that it was done.
        with (
            closing(psycopg2.connect(drill.site.env["DATABASE_URL"])) as database,
            database,
            database.cursor() as cursor,
        ):
            cursor.execute("UPDATE jobs_job SET state = 'queued', due_at = now() WHERE id = %s", [job])
        broker.send_task("work", ("scoring",), queue="scoring")
    wait_for(lambda: any(one["id"] == job and one["log"].count("done") == 2 for one in drill.jobs()), "the second run")


def fail_a_write_to_storage(drill):
    """A file where a folder belongs stops the write even for root."""
    team, files = drill.next_team(), drill.site.folder / "home/files"
    url = team.begin_upload(len(team.content))
    obstacle = files / "uploads" / url.rpartition("/")[2]
    obstacle.touch()
    assert _finish(drill, team, url) == 500
    obstacle.unlink()
    drill.worker.kill()
    assert _finish(drill, team, url) == 204
    obstacle = files / "results" / str(drill.acknowledged[team])
    obstacle.touch()
    drill.worker.start()
    wait_for(
        lambda: any("FileExistsError" in job["log"] for job in drill.jobs()), "the worker's write to fail", pause=0.5
    )
    obstacle.unlink()


def send_jobs_past_their_caps(drill):
    drill.worker.kill()
    for setting, value, cause in (("MEMORY_BYTES", 40 << 20, "40 MiB of memory"), ("SECONDS", 0.2, "time limit")):
        capped = drill.site.start("worker", "--queue", "scoring", **{f"FUNCARENA_JOB_{setting}": str(value)})
        assert cause in drill.organizer.receipt(drill.send(drill.next_team()))["problem"]
        capped.kill()
    drill.worker.start()


def main():
    start = time.monotonic()
    with TemporaryDirectory(prefix="funcarena-faults-") as scratch:
        folder = Path(scratch)
        os.environ["XDG_CACHE_HOME"], transfer.CHUNK_BYTES = scratch, 1 << 20
        built = build(read_config(write_sources(folder / "sources", genes=1000)), folder / "built")

        print("PostgreSQL, Redis and Celery", flush=True)
        with Postgres() as postgres, Redis() as broker:
            services = {"DATABASE_URL": postgres.new_database(), "REDIS_URL": broker.url}
            with Site(folder / "hosted", **SETTINGS, **services) as site:
                drill = Drill(site, built)
                site.serve()
                site.start("worker", "--queue", "general")
                drill.postgres, drill.redis, drill.worker = postgres, broker, site.start("worker", "--queue", "scoring")
                kills = (kill_a_worker_in_mid_job, kill_the_web_process_in_mid_upload)
                outages = (flush_and_restart_redis, restart_postgres, deliver_a_job_twice, fail_a_write_to_storage)
                drill.under_uploads(*kills, *outages, send_jobs_past_their_caps)
                drill.audit()
                drill.compare_with_an_undisturbed_run()

        print("SQLite and the built-in worker", flush=True)
        with Site(folder / "embedded", **SETTINGS) as site:
            drill = Drill(site, built)
            drill.worker = site.serve()
            drill.under_uploads(*kills)
            drill.audit()
            drill.compare_with_an_undisturbed_run()
    print(f"Nothing was lost. This took {time.monotonic() - start:.0f} s.")


if __name__ == "__main__":
    sys.exit(main())
