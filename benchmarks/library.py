"""Time the library beside the command, a sparse entry, and cross-validation."""

import sys

from benchmarks.commands import HEADER, SCRATCH, YEAST
from benchmarks.timing import FUNCARENA, in_a_process, report, time_command, time_in_turns

WIDE_GENES, WIDE_TERMS, SPARSE_ROWS = 47_000, 16_000, 370_000
SCORE_AN_ARRAY = "import sys, funcarena, numpy; funcarena.score(sys.argv[1], {'dense': numpy.load(sys.argv[2])})"


def make_inputs() -> None:
    from benchmarks import inputs

    inputs.predictions(inputs.paper_sized_challenge(SCRATCH), SCRATCH / "dense.npy")
    wide = inputs.simulated_challenge(SCRATCH, "wide", WIDE_GENES, WIDE_TERMS)
    inputs.sparse_predictions(wide, SCRATCH / "sparse.tsv", SPARSE_ROWS)


if __name__ == "__main__":
    in_a_process(make_inputs)
    print(HEADER)
    score, files = (*FUNCARENA, "score", "--out", SCRATCH / "results"), (SCRATCH / "paper", SCRATCH / "dense.npy")
    library, command = time_in_turns([sys.executable, "-c", SCORE_AN_ARRAY, *files], [*score, *files], runs=9)
    report("Load dense.npy, and `funcarena.score` the array", library, f"the command: {command.seconds:.2f} s")
    megabytes = (SCRATCH / "sparse.tsv").stat().st_size / 1e6
    timing = time_command(*score, SCRATCH / "wide", SCRATCH / "sparse.tsv")
    report(f"`score`, {megabytes:.0f} MB on {WIDE_GENES:,} genes × {WIDE_TERMS:,} terms", timing)
    if YEAST.exists():
        if not (SCRATCH / "yeast").exists():
            time_command(*FUNCARENA, "build", YEAST, "--out", SCRATCH / "yeast", runs=1)
        timing = time_command(*FUNCARENA, "cross-validate", "diffusion", SCRATCH / "yeast/release", "--folds", 5)
        report("`cross-validate diffusion`, five folds, yeast", timing)
