"""Time the offline commands, and `score` beside two outside scorers. Prints Markdown tables."""

import csv
import os
import shutil
import sys
import tempfile
from functools import partial
from pathlib import Path

from benchmarks.timing import FUNCARENA, in_a_process, report, time_command, time_in_turns

SCRATCH = Path(os.environ.get("BENCH_SCRATCH", Path(tempfile.gettempdir()) / "funcarena-bench"))
YEAST = Path(os.environ.get("BENCH_YEAST", Path(__file__).parents[2] / "shared/data/yeast/challenge.toml"))
PEERS = Path(__file__).parent / "peers"
SCORS_PYTHON = Path(sys.prefix, "peers/bin/python")
FORMS = ("dense.tsv", "dense.npy", "dense.parquet")
SMALL_GENES = 1500
HEADER = "\n| Work | Time | Peak memory | |\n|---|---|---|---|"


def make_inputs() -> None:
    from anonymize.simulate.sources import write_sources
    from benchmarks import inputs

    built = inputs.paper_sized_challenge(SCRATCH)
    for name in FORMS:
        inputs.predictions(built, SCRATCH / name)
    write_sources(SCRATCH / "small-sources", genes=SMALL_GENES)


def bench_scoring() -> None:
    print(HEADER)
    folder, results = SCRATCH / "paper", SCRATCH / "results"
    for name in FORMS:
        file = SCRATCH / name
        scors = [SCORS_PYTHON, PEERS / "pyarrow_scors.py", folder, file]
        sklearn = [sys.executable, PEERS / "pandas_sklearn.py", folder, file]
        ours, fastest = time_in_turns([*FUNCARENA, "score", folder, file, "--out", results], scors, runs=9)
        peers = {"pyarrow + scors": fastest}
        if name.endswith(".tsv"):
            peers["pandas + scikit-learn"] = time_command(*sklearn, runs=1)
        report(f"`score`, {name} ({file.stat().st_size / 1e6:.0f} MB)", ours)
        for peer, theirs in peers.items():
            check_agreement(theirs.output, results)
            report(f"{peer}, {name}", theirs, f"{theirs.seconds / ours.seconds:.1f} times as long")
    report("`check`, dense.tsv", time_command(*FUNCARENA, "check", folder, SCRATCH / "dense.tsv"))
    report("`--help`", time_command(*FUNCARENA, "--help", runs=9))


def check_agreement(output: str, results: Path) -> None:
    with (results / "categories.tsv").open() as file:
        rows = [row for row in csv.DictReader(file, delimiter="\t") if row["category"] == "all"]
    theirs = dict(line.split() for line in output.splitlines())
    for row in rows:
        if abs(float(row["mean_auc"]) - float(theirs[row["set"]])) > 1e-9:
            raise RuntimeError(f"mean AUC on {row['set']}: ours {row['mean_auc']}, theirs {theirs[row['set']]}")


def bench_small() -> None:
    """Here nearly all is start-up."""
    print(HEADER)
    folder, file = SCRATCH / "small", SCRATCH / "small.tsv"
    afresh = partial(shutil.rmtree, folder, ignore_errors=True)
    commands = {
        "build": (SCRATCH / "small-sources/challenge.toml", "--out", folder),
        "predict": ("diffusion", folder, "--out", file),
        "check": (folder, file),
        "score": (folder, file, "--out", SCRATCH / "results"),
    }
    for name, arguments in commands.items():
        timing = time_command(*FUNCARENA, name, *arguments, before=afresh if name == "build" else lambda: None)
        report(f"`{name}`, {SMALL_GENES:,} genes", timing)


def bench_yeast() -> None:
    if not YEAST.exists():
        print("\nNo yeast data: set BENCH_YEAST to its challenge.toml.")
        return
    print(HEADER)
    folder = SCRATCH / "yeast"
    afresh = partial(shutil.rmtree, folder, ignore_errors=True)
    report("`build`", time_command(*FUNCARENA, "build", YEAST, "--out", folder, before=afresh))
    methods = [[name] for name in ("straw-man", "labels-only", "diffusion", "kernel-ridge")]
    methods += [["guilt-by-association", "--data", name] for name in ("krogan", "cell-cycle")]
    files = [SCRATCH / f"{method[-1]}.npy" for method in methods]
    for method, file in zip(methods, files, strict=True):
        timing = time_command(*FUNCARENA, "predict", *method, folder / "release", "--out", file, runs=1)
        report(f"`predict {' '.join(method)}`", timing)
    report("`score`, those six", time_command(*FUNCARENA, "score", folder, *files, "--out", SCRATCH / "results"))


if __name__ == "__main__":
    in_a_process(make_inputs)
    bench_scoring()
    bench_small()
    bench_yeast()
