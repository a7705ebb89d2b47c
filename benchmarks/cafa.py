"""Time `funcarena cafa` beside cafaeval's fastest fork, on yeast annotations and simulated predictions."""

import csv
import gzip
import os
import shutil
import subprocess
import sys
from functools import partial
from pathlib import Path

from benchmarks.commands import HEADER, SCRATCH, YEAST
from benchmarks.timing import FUNCARENA, in_a_process, report, time_command

FOLDER = SCRATCH / "cafa"
# It installs under the name `cafaeval`, so it cannot share an environment with the tests' oracle.
FORK = "cafaeval-protea[fast]==0.1.0"
PREDICTIONS = 2_800_000


def make_inputs() -> None:
    """Each gene gets most of its own terms, and others drawn from all the terms that yeast has."""
    import numpy as np

    from scoring.cafa.tables import write_accretion
    from scoring.files import whole_or_nothing
    from scoring.formats.cafa_inputs import read_pairs
    from scoring.formats.ontologies.read import read_ontology
    from scoring.measures.per_gene.accretion import accretion_of_all

    with whole_or_nothing(FOLDER / "inputs") as folder:
        (folder / "predictions").mkdir(parents=True)
        (folder / "go.obo").write_bytes(gzip.decompress((YEAST.parents[1] / "go/go_2019-01.obo.gz").read_bytes()))
        ontology = read_ontology(folder / "go.obo")
        truth = read_pairs(YEAST.parent / "sgd_2017-01-14.gaf.gz", ontology)
        write_accretion(folder / "ia.tsv", ontology.ids, accretion_of_all(ontology, truth))
        own: dict[str, set[int]] = {}
        for gene, term in zip(truth.genes, truth.terms.tolist(), strict=True):
            own.setdefault(gene, set()).add(term)
        pairs = (f"{gene}\t{ontology.ids[term]}\n" for gene in own for term in own[gene])
        (folder / "truth.tsv").write_text("".join(pairs))
        random, pool = np.random.default_rng(0), np.unique(truth.terms)
        with (folder / "predictions/simulated.tsv").open("w") as file:
            for gene, terms in own.items():
                scores = {term: random.beta(1, 6) for term in random.choice(pool, PREDICTIONS // len(own), False)}
                scores |= {term: random.beta(3, 2) for term in terms if random.random() < 0.7}
                # The last digit keeps scores off the thresholds, where the fork's drift would make the two differ.
                file.writelines(f"{gene}\t{ontology.ids[term]}\t{min(s, 0.999):.3f}5\n" for term, s in scores.items())


def install_fork() -> Path | None:
    environment = FOLDER / "fork"
    if not (environment / "bin/cafaeval").exists():
        subprocess.run([sys.executable, "-m", "venv", environment], check=True)
        subprocess.run([environment / "bin/python", "-m", "pip", "install", "-q", FORK], capture_output=True)
    return next(environment.glob("bin/cafaeval"), None)


def check_agreement(ours: Path, theirs: Path) -> None:
    def read(folder: Path) -> dict[tuple[str, str], dict[str, str]]:
        with (folder / "evaluation_all.tsv").open() as file:
            return {(row["ns"], row["tau"]): row for row in csv.DictReader(file, delimiter="\t")}

    our_rows, their_rows = read(ours), read(theirs)
    if our_rows.keys() != their_rows.keys():
        raise RuntimeError("the fork reports other thresholds")
    for key, row in our_rows.items():
        # The fork leaves genes without weighted truth out of the weighted means; cafaeval and we do not.
        for column in ("n", "pr", "rc", "f", "s", "f_micro"):
            if abs(float(row[column]) - float(their_rows[key][column])) > 0.0011:
                raise RuntimeError(f"{column} at {key}: ours {row[column]}, the fork's {their_rows[key][column]}")


def bench_cafa() -> None:
    inputs, home = FOLDER / "inputs", FOLDER / "home"
    arguments = (inputs / "go.obo", inputs / "predictions", inputs / "truth.tsv", "-ia", inputs / "ia.tsv", "-out_dir")
    os.environ["FUNCARENA_HOME"] = str(home)
    command = (*FUNCARENA, "cafa", *arguments, FOLDER / "ours")
    first = time_command(*command, before=partial(shutil.rmtree, home, ignore_errors=True))
    cached = time_command(*command, runs=5)
    with (inputs / "predictions/simulated.tsv").open("rb") as file:
        rows = sum(1 for _ in file)
    print(HEADER)
    report(f"`cafa`, {rows:,} simulated predictions, first run", first)
    report("`cafa`, ontology cached", cached)
    if not (fork := install_fork()):
        print(f"\n{FORK} could not be installed, so there is nothing to compare with.")
        return
    theirs = time_command(fork, *arguments, FOLDER / "theirs", runs=2)
    check_agreement(FOLDER / "ours", FOLDER / "theirs")
    note = f"{theirs.seconds / first.seconds:.1f} and {theirs.seconds / cached.seconds:.1f} times as long"
    report(FORK.replace("==", " "), theirs, note)


if __name__ == "__main__":
    if not YEAST.exists():
        print("\nNo yeast data: set BENCH_YEAST to its challenge.toml.")
        sys.exit()
    if not (FOLDER / "inputs").exists():
        in_a_process(make_inputs)
    bench_cafa()
