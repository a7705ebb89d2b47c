"""Time a real site on PostgreSQL, Redis and Celery, with a challenge of the paper's size."""

import json
import socket
import statistics
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from datetime import datetime
from pathlib import Path
from tempfile import TemporaryDirectory

import httpx

from benchmarks.commands import SCRATCH, make_inputs
from benchmarks.timing import in_a_process
from tests.stack.services import Postgres, Redis, wait_for
from tests.stack.site import Person, Site

FILE = SCRATCH / "dense.tsv"
UPLOADS, STALLED = 30, 5
BOARD = "rounds/1/sets/held-out/"


def upload(team: Person) -> tuple[int, float]:
    """The submission's number, and when its last byte came."""
    command = ["curl", "-sS", "--fail-with-body", "-T", FILE, "-H", f"Authorization: Token {team.token}"]
    reply = json.loads(subprocess.check_output([*command, f"{team.site.url}/api/v1/challenges/sim/files/"]))
    return reply["id"], datetime.fromisoformat(reply["received_at"]).timestamp()


def wait_until_idle(organizer: Person) -> None:
    def idle() -> bool:
        return all(job["state"] == "done" for job in organizer.get("sim/jobs/")["results"])

    wait_for(idle, "the workers", seconds=900, pause=0.5)


def bench_commands(site: Site, commands: dict[str, tuple[object, ...]]) -> None:
    for title, arguments in commands.items():
        start = time.perf_counter()
        site.run(*arguments)
        print(f"| {title} | {time.perf_counter() - start:.2f} s |", flush=True)


def bench_client(site: Site, team: Person) -> None:
    commands = {
        "`login`": ("login", site.url, "--token", team.token),
        "`download`": ("download", "sim"),
        "`submit --wait`: check, upload and score the dense TSV": ("submit", "sim", FILE, "--wait"),
        "`status`": ("status", "sim"),
    }
    bench_commands(site, commands)


def bench_backup(site: Site, postgres: Postgres) -> None:
    archive = site.folder / "backup.zip"
    stored = sum(path.stat().st_size for path in (site.folder / "home/files").rglob("*"))
    bench_commands(site, {f"`backup`, {stored / 1e9:.1f} GB": ("backup", archive)})
    with TemporaryDirectory(dir=SCRATCH) as folder:
        bench_commands(Site(Path(folder), DATABASE_URL=postgres.new_database()), {"`restore`": ("restore", archive)})
    archive.unlink()


def bench_uploads(site: Site, organizer: Person, teams: list[Person]) -> None:
    waits = []
    for team in teams[:3]:
        wait_until_idle(organizer)
        number, last_byte = upload(team)
        assert team.receipt(number)["state"] == "scored"
        waits.append(time.time() - last_byte)
    megabytes = FILE.stat().st_size / 1e6
    print(f"| Last byte of a {megabytes:.0f} MB upload to its receipt | {statistics.median(waits):.1f} s |")

    answers = []
    with ExitStack() as stalled, ThreadPoolExecutor(UPLOADS) as pool, httpx.Client(timeout=60) as visitor:
        for team in teams[:STALLED]:
            head = "PUT /api/v1/challenges/sim/files/slow HTTP/1.1\r\nHost: 127.0.0.1\r\n"
            head += f"Authorization: Token {team.token}\r\n"
            connection = stalled.enter_context(socket.create_connection(("127.0.0.1", site.port)))
            connection.sendall(f"{head}Content-Length: {FILE.stat().st_size}\r\n\r\ngene".encode())
        sending = [pool.submit(upload, team) for team in teams[STALLED:]]
        while not all(one.done() for one in sending) or any(
            one["pending"] for one in organizer.get("sim/submissions/")["results"]
        ):
            answers.append(visitor.get(f"{site.url}/challenges/sim/").raise_for_status().elapsed.total_seconds())
            time.sleep(0.5)
        wait = time.time() - max(one.result()[1] for one in sending)
    assert {one["state"] for one in organizer.get("sim/submissions/")["results"]} == {"scored"}
    print(f"| {UPLOADS} such uploads at once, {STALLED} stalled: last byte to the last receipt | {wait:.0f} s |")
    print(
        f"| A page meanwhile: p95, slowest | {1000 * _p95(answers):.0f} ms, {1000 * max(answers):.0f} ms |", flush=True
    )
    organizer.close_round()
    organizer.post("sim/reveal/")


def bench_pages(site: Site, teams: int) -> None:
    facts = json.loads(site.run("-m", "benchmarks.crowd", teams, program=[sys.executable]))
    print(f"| Wins, losses and ranges for {teams:,} teams on one set, stored | {facts['seconds']:.1f} s |")
    inside = ["", "teams/", "terms/", f"terms/{facts['term']}/", "teams/1/", f"entries/{facts['entry']}/", "rounds/1/"]
    inside += [f"{BOARD}?measure=p20r", f"{BOARD}categories/all/", f"submissions/{facts['entry']}/"]
    inside += [f"console/{part}" for part in ("", "submissions/", "people/", "jobs/", "audit/", "builds/1/")]
    tables = [
        "",
        "teams/",
        "terms/",
        "submissions/",
        "jobs/",
        "audit/",
        "people/",
        f"entries/{facts['entry']}/results/",
    ]
    tables += [BOARD + part for part in ("leaderboard/", "head-to-head/", "terms/")]
    with httpx.Client(base_url=site.url, cookies={"sessionid": facts["session"]}) as organizer:

        def p95(path: str, times: int = 10) -> float:
            return 1000 * _p95(
                [organizer.get(path).raise_for_status().elapsed.total_seconds() for _ in range(times + 4)][4:]
            )

        print(f"| Leaderboard page, {teams:,} teams, p95 | {p95(f'/challenges/sim/{BOARD}', 100):.0f} ms |")
        for kind, prefix, paths in (
            ("other pages", "/challenges/sim/", inside),
            ("API routes", "/api/v1/challenges/sim/", tables),
        ):
            slowest = sorted(((p95(prefix + path), path) for path in paths), reverse=True)[:2]
            listed = ", ".join(f"{milliseconds:.0f} ms (`{path}`)" for milliseconds, path in slowest)
            print(f"| Slowest of {len(paths)} {kind}, {teams:,} teams, p95 | {listed} |", flush=True)


def _p95(seconds: list[float]) -> float:
    return statistics.quantiles(seconds, n=20, method="inclusive")[-1]


if __name__ == "__main__":
    in_a_process(make_inputs)
    print("\n| Work | Time |\n|---|---|")
    with TemporaryDirectory(dir=SCRATCH) as folder, Postgres() as postgres, Redis() as broker:
        settings = {
            "DATABASE_URL": postgres.new_database(),
            "REDIS_URL": broker.url,
            "FUNCARENA_API_RATE": "9999/minute",
            "XDG_CONFIG_HOME": folder,
            "XDG_CACHE_HOME": folder,
        }
        with Site(Path(folder), **settings) as site:
            organizer, *teams = site.people("organizer", *(f"team{number}" for number in range(UPLOADS)))
            publishing = ("publish", SCRATCH / "paper", "--slug", "sim", "--organizer", "organizer@example.org")
            bench_commands(site, {"`publish`": publishing})
            site.serve()
            workers = [site.start("worker", "--queue", queue) for queue in ("scoring", "general")]
            for team in teams:
                team.found_team()
            wait_until_idle(organizer)
            bench_client(site, teams[-1])
            bench_backup(site, postgres)
            bench_uploads(site, organizer, teams)
            wait_until_idle(organizer)
            # The crowd's entries have results but no files, so there is nothing that a worker could do for them.
            for worker in workers:
                worker.kill()
            for count in (100, 1000):
                bench_pages(site, count)
