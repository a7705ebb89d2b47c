"""Time whole commands, start-up included."""

import multiprocessing
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from typing import NamedTuple

FUNCARENA = (sys.executable, "-m", "challenge")


class Timing(NamedTuple):
    seconds: float
    megabytes: float
    output: str


def time_command(*command: object, runs: int = 3, before: Callable[[], object] = lambda: None) -> Timing:
    """The median time and the peak memory. Raises if the command fails."""
    timings = []
    for _ in range(runs):
        before()
        with tempfile.TemporaryFile("w+") as output:
            start = time.perf_counter()
            process = subprocess.Popen(list(map(str, command)), stdout=output, stderr=output)
            _, status, usage = os.wait4(process.pid, 0)
            seconds = time.perf_counter() - start
            output.seek(0)
            timings.append(Timing(seconds, usage.ru_maxrss / 1024, output.read()))
        if status:
            raise RuntimeError(f"{command} failed:\n{timings[-1].output}")
    seconds, megabytes, outputs = zip(*timings, strict=True)
    return Timing(statistics.median(seconds), max(megabytes), outputs[-1])


def report(work: str, timing: Timing, note: str = "") -> None:
    print(f"| {work} | {timing.seconds:.2f} s | {timing.megabytes:,.0f} MB | {note} |", flush=True)


def in_a_process(work: Callable[[], None]) -> None:
    """For work that needs much memory: a child's peak memory starts from its parent's."""
    process = multiprocessing.Process(target=work)
    process.start()
    process.join()
    if process.exitcode:
        sys.exit("Making the inputs failed.")
