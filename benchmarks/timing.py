"""Time whole commands, start-up included."""

import multiprocessing
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from typing import NamedTuple

FUNCARENA = (sys.executable, "-m", "funcarena")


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
    return _typical(timings)


def time_in_turns(*commands: Sequence[object], runs: int) -> list[Timing]:
    """The machine's speed drifts, so commands that are compared run alternately."""
    turns = [[time_command(*command, runs=1) for command in commands] for _ in range(runs)]
    return list(map(_typical, zip(*turns, strict=True)))


def _typical(timings: Sequence[Timing]) -> Timing:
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
