"""Time the three methods, a whole study and the assays. Prints a Markdown table."""

from pathlib import Path

from benchmarks.commands import HEADER, SCRATCH, YEAST
from benchmarks.timing import FUNCARENA, in_a_process, report, time_command

FOLDER = SCRATCH / "studies"
TERM, RIBOSOME = "GO:0007005", "GO:0005761"
EXPRESSION = ("--expression", "cell-cycle", "--expression", "metabolic-cycle")
MOST_SECONDS, MOST_MEGABYTES = 30, 2048
PLATES = 20


def make_measurements() -> None:
    import numpy as np

    from anonymize.simulate.assays import growth_curves, petite_counts
    from scoring.standards.sheet import Order, laboratory_sheet
    from scoring.standards.standard import Standard

    ranking = {f"m{number}": float(number) for number in range(12 * PLATES)}
    sheet = laboratory_sheet(Standard({"known": frozenset("x")}, frozenset(ranking)), ranking, Order(PLATES, 0))
    for name, simulate in (("petite", petite_counts), ("growth", growth_curves)):
        simulate(sheet.tables["plates"], {}, np.random.default_rng(0)).write(FOLDER / f"{name}.csv")


def bench_assays() -> None:
    in_a_process(make_measurements)
    for name in ("petite", "growth"):
        timing = time_command(*FUNCARENA, "assay", name, FOLDER / f"{name}.csv", "--out", FOLDER / "out.tsv", runs=1)
        report(f"`assay {name}`, {12 * PLATES} simulated mutants", timing)


def bench_yeast(data: Path) -> None:
    built, standard = FOLDER / "yeast", FOLDER / "mito.tsv"
    if not built.exists():
        time_command(*FUNCARENA, "build", YEAST, "--out", built, runs=1)
    for method in ("biopixie", "mefit", "spell"):
        options = ("--term", TERM, *EXPRESSION, "--out", FOLDER / f"{method}.tsv")
        timing = time_command(*FUNCARENA, "study", "rank", method, built / "release", *options, runs=1)
        met = timing.seconds <= MOST_SECONDS and timing.megabytes <= MOST_MEGABYTES
        report(f"`study rank {method}`, yeast", timing, f"{'within' if met else 'OVER'} {MOST_SECONDS} s and 2 GB")
    derive = (
        *("study", "derive", data / "go/go_2012-01-04.obo.gz"),
        *(f"2011={data}/yeast/sgd_2011-12-24.gaf.gz", f"2017={data}/yeast/sgd_2017-01-14.gaf.gz"),
        *("--first", f"2007={data}/mito/positives_00_go04-15-07.txt", "--term", TERM, "--withhold", RIBOSOME),
        *("--identifiers", data / "yeast/SGD_features.tab.gz", "--columns", "1,4,5,6", "--out", standard),
    )
    report("`study derive`, three tiers", time_command(*FUNCARENA, *derive, runs=1))
    run = ("study", "run", built, standard, "--term", TERM, *EXPRESSION, "--out", FOLDER / "mito")
    report("`study run`, three tiers", time_command(*FUNCARENA, *run, runs=1))
    lists = sorted((FOLDER / "mito" / "rankings").glob("*-1.tsv"))
    report(
        "`standards`, four lists", time_command(*FUNCARENA, "standards", standard, *lists, "--out", FOLDER / "lists")
    )


if __name__ == "__main__":
    print(HEADER)
    bench_assays()
    if YEAST.exists():
        bench_yeast(YEAST.parents[1])
    else:
        print("\nNo yeast data: set BENCH_YEAST to its challenge.toml.")
