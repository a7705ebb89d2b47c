"""Time the three methods, a whole study, the assays, and the studies' pages and API routes. Prints Markdown tables."""

import time
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from benchmarks.commands import HEADER, SCRATCH, YEAST
from benchmarks.timing import FUNCARENA, in_a_process, report, time_command
from challenge.storage.tables import remembered

FOLDER = SCRATCH / "studies"
TERM, RIBOSOME = "GO:0007005", "GO:0005761"
EXPRESSION = ("--expression", "cell-cycle", "--expression", "metabolic-cycle")
MOST_SECONDS, MOST_MEGABYTES = 30, 2048
PLATES = 20


def make_measurements() -> None:
    import numpy as np

    from anonymize.simulate.assays import growth_curves, petite_counts
    from scoring.core.standard import Standard
    from scoring.studies.sheet import LaboratoryOrder, laboratory_sheet

    ranking = {f"m{number}": float(number) for number in range(12 * PLATES)}
    sheet = laboratory_sheet(
        Standard({"known": frozenset("x")}, frozenset(ranking)), ranking, LaboratoryOrder(PLATES, 0)
    )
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


def publish_study(folder: Path, genes: int, teams: int, organizer: Any) -> dict[str, object]:
    """A simulated organism with a measured board of that many teams, and a study that scores up to 100 of them."""
    import numpy as np

    from anonymize.sets.standards import gained_genes
    from benchmarks.report import publish_revealed, simulated_organism
    from challenge.robustness.measuring import measure_robustness
    from challenge.studies import services
    from challenge.studies.analyses import run_analysis
    from challenge.uploads.models import Upload
    from scoring.robustness.experiment import RobustnessExperiment

    built, random = simulated_organism(folder, genes), np.random.default_rng(0)
    challenge, truth = publish_revealed(built, folder.name), built.sets["held-out"]
    challenge.rounds.update(results_shown_at=challenge.revealed_at)
    round_, experiment = challenge.rounds.get(), RobustnessExperiment(built, truth)
    board = round_.boards.create(truth=challenge.sets.get(name=truth.name))
    at = int(built.sets["later"].counts(len(built.release.terms))[0].argmax())
    term, entries = built.release.terms.names[at], []
    for number in range(teams):
        team = challenge.teams.create(name=f"Simulated team {number}", accepted_rules=1)
        upload = Upload.objects.create(team=team, file_name="simulated", length=1, offset=1)
        entry = challenge.submissions.create(team=team, upload=upload, round=round_, received_at=round_.opens_at)
        fields = {"status": "compared", "position": number, "standings": [], "ranks": {"all": number + 1}}
        board.placings.create(submission=entry, **fields)
        scores = random.random((len(built.gene_ids), len(built.release.terms)))
        scores[truth.positives.genes, truth.positives.terms] **= random.uniform(0.2, 1)
        # As if a job had read the entry's file before.
        for key, arrays in {**experiment.place(scores), f"term-{at}": {"scores": scores[:, at]}}.items():
            remembered(f"entries/{upload.pk}/{key}", arrays.copy)
        entries.append([entry.pk, team.name])
    start = time.perf_counter()
    measure_robustness.run(challenge.pk)
    print(f"| Robustness of a board, {teams:,} teams | {time.perf_counter() - start:.2f} s | | {genes:,} genes |")

    study = services.start_study(challenge, organizer, "simulated", term, None, [])
    services.prepare_study.run(study.pk)
    services.add_tier(study, organizer, "later", gained_genes(built, "later", term), "Simulated")
    services.request_entries(study, entries[:100])
    for analysis in study.analyses.all():
        run_analysis.run(analysis.pk)
    keys = {"slug": challenge.slug, "study": study.pk, "number": round_.number, "set": truth.name}
    return keys | {"analysis": "entries", "finding": "curves", "drawing": "curves.svg"}


def bench_routes(scratch: Path) -> None:
    # Late, since a timed command's peak memory starts from this process's.
    from benchmarks.report import start_site, time_routes

    organizer = start_site(scratch / "site")
    from challenge.pages.studies import urls

    columns = {
        f"{genes:,} genes, {teams:,} teams": publish_study(scratch / f"teams-{teams}", genes, teams, organizer)
        for genes, teams in ((600, 4), (3000, 1000))
    }
    time_routes(urls, organizer, columns)


if __name__ == "__main__":
    print(HEADER)
    bench_assays()
    if YEAST.exists():
        bench_yeast(YEAST.parents[1])
    with TemporaryDirectory() as scratch:
        bench_routes(Path(scratch))
    if not YEAST.exists():
        print("\nNo yeast data: set BENCH_YEAST to its challenge.toml.")
