"""Other forms and sizes: long and compressed text, ten times the cells, a mammal-sized build."""

import shutil
import sys
from functools import partial

from benchmarks.commands import HEADER, PEERS, SCRATCH, YEAST
from benchmarks.timing import FUNCARENA, in_a_process, report, time_command

FULL_GO = YEAST.parents[1] / "go/go_2019-01.obo.gz"
TEXTS = ("pairs.tsv", "dense.tsv.gz", "dense.tsv.zst")


def make_inputs() -> None:
    from benchmarks import inputs

    built = inputs.paper_sized_challenge(SCRATCH)
    for name in ("dense.tsv", *TEXTS[1:]):
        inputs.predictions(built, SCRATCH / name)
    inputs.predictions_as_pairs(built, SCRATCH / TEXTS[0])
    inputs.predictions(inputs.paper_sized_challenge(SCRATCH, times=10), SCRATCH / "tenfold.tsv")
    if FULL_GO.exists():
        inputs.mammal_sized_sources(SCRATCH / "mammal-sources", FULL_GO)


if __name__ == "__main__":
    in_a_process(make_inputs)
    print(HEADER)
    score = partial(time_command, *FUNCARENA, "score", "--out", SCRATCH / "results")
    for name in TEXTS:
        ours, floor = (
            score(SCRATCH / "paper", SCRATCH / name),
            time_command(sys.executable, PEERS / "pyarrow_parse.py", SCRATCH / name),
        )
        size = (SCRATCH / name).stat().st_size / 1e6
        report(
            f"`score`, {name} ({size:,.0f} MB)",
            ours,
            f"{ours.seconds / floor.seconds:.1f} times a bare parse ({floor.seconds:.2f} s)",
        )
    once, tenfold = (
        score(SCRATCH / "paper", SCRATCH / "dense.tsv"),
        score(SCRATCH / "paper-10", SCRATCH / "tenfold.tsv", runs=1),
    )
    report(
        "`score`, ten times the genes (a matrix of 4,640 MB)",
        tenfold,
        f"{tenfold.seconds / once.seconds:.1f} times the time",
    )
    if FULL_GO.exists():
        out = SCRATCH / "mammal"
        afresh = partial(shutil.rmtree, out, ignore_errors=True)
        timing = time_command(
            *FUNCARENA, "build", SCRATCH / "mammal-sources/challenge.toml", "--out", out, runs=1, before=afresh
        )
        report("`build`, 22,000 simulated genes on the full GO", timing)
