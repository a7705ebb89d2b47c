"""Simulated inputs of the MouseFunc paper's size, made once and kept in a scratch folder."""

import tomllib
from pathlib import Path

import numpy as np
import pyarrow as pa
import tomli_w
from pyarrow import csv

from anonymize.config import read_config
from anonymize.designs.build import build
from anonymize.simulate.sources import write_sources
from scoring.built.private import BuiltChallenge
from scoring.files import whole_or_nothing
from scoring.formats.ontologies.read import read_ontology
from scoring.formats.predictions.write import write_predictions
from scoring.formats.tables import write_table

GENES, ANNOTATED_GENES, TERMS = 21_603, 8_506, 2_815
BRANCHES = ("biological_process", "cellular_component", "molecular_function")


def paper_sized_challenge(scratch: Path, times: int = 1) -> BuiltChallenge:
    return simulated_challenge(scratch, "paper" if times == 1 else f"paper-{times}", GENES * times, TERMS)


def simulated_challenge(scratch: Path, name: str, genes: int, terms: int) -> BuiltChallenge:
    folder, sources = scratch / name, scratch / f"{name}-sources"
    if folder.exists():
        return BuiltChallenge(folder)
    random = np.random.default_rng(0)
    sources.mkdir(parents=True, exist_ok=True)
    stanzas = (f"[Term]\nid: SIM:{term:07}\nnamespace: {BRANCHES[term % 3]}\n" for term in range(terms))
    (sources / "ontology.obo").write_text("".join(stanzas))
    # Log-uniform sizes, with room at both ends so that every term is still there after the split.
    sizes = np.exp(random.uniform(np.log(9), np.log(300), terms)).astype(int)
    pairs = (
        (f"g{gene}", f"SIM:{term:07}")
        for term, size in enumerate(sizes)
        for gene in random.choice(ANNOTATED_GENES, size, replace=False)
    )
    write_table(sources / "annotations.tsv", ("gene", "term"), pairs)
    write_table(sources / "genes.tsv", ("gene", "family"), ((f"g{gene}", gene % 500) for gene in range(genes)))
    (sources / "challenge.toml").write_text(
        'title = "Simulated, of the paper\'s size"\nontology = "ontology.obo"\nsplit.seed = 0\n'
        'annotations.file = "annotations.tsv"\nidentifiers = {file = "genes.tsv", columns = [1]}\n'
        'data = [{name = "families", kind = "properties", file = "genes.tsv"}]\n'
    )
    built = build(read_config(sources / "challenge.toml"), folder)
    assert (len(built.release.genes), len(built.release.terms)) == (genes, terms)
    return built


def _scores(built: BuiltChallenge) -> np.ndarray:
    """Four-decimal scores that favour the true pairs."""
    scores = np.random.default_rng(1).random((len(built.release.genes), len(built.release.terms)))
    for truth in built.sets.values():
        scores[truth.positives.genes, truth.positives.terms] **= 0.25
    return scores.round(4, out=scores)


def predictions(built: BuiltChallenge, path: Path) -> Path:
    if not path.exists():
        write_predictions(path, _scores(built), built.release.genes, built.release.terms)
    return path


def predictions_as_pairs(built: BuiltChallenge, path: Path) -> None:
    if path.exists():
        return
    genes, terms = (pa.array(axis.names) for axis in (built.release.genes, built.release.terms))
    scores = _scores(built)
    rows, columns = np.divmod(np.arange(scores.size, dtype=np.int32), np.int32(len(terms)))
    table = pa.table({"gene": genes.take(rows), "term": terms.take(columns), "score": scores.ravel()})
    with whole_or_nothing(path) as draft:
        csv.write_csv(table, draft, csv.WriteOptions(delimiter="\t", quoting_style="none", quoting_header="none"))


def sparse_predictions(built: BuiltChallenge, path: Path, count: int) -> None:
    random, genes, terms = np.random.default_rng(3), built.release.genes.names, built.release.terms.names
    rows, columns = np.divmod(random.choice(len(genes) * len(terms), count, replace=False), len(terms))
    cells = zip(rows, columns, random.random(count).round(3).tolist(), strict=True)
    write_table(path, ("gene", "term", "score"), ((genes[row], terms[column], score) for row, column, score in cells))


def mammal_sized_sources(folder: Path, ontology: Path) -> None:
    """Simulated genes and data, with 400,000 annotation rows on a real ontology."""
    if folder.exists():
        return
    random, terms = np.random.default_rng(2), list(read_ontology(ontology).index)
    with whole_or_nothing(folder) as draft:
        settings = tomllib.loads(write_sources(draft, genes=22_000).read_text())
        popularity = random.dirichlet(np.full(len(terms), 0.1))
        genes, chosen = random.integers(1, 22_001, 400_000), random.choice(terms, 400_000, p=popularity)
        codes = random.choice(["IEA", "IDA", "IMP", "ISO"], 400_000)
        with (draft / "annotations.gaf").open("w") as file:
            for gene, term, code in zip(genes, chosen, codes, strict=True):
                cells = (
                    "SIM",
                    f"SIMG{gene:06}",
                    f"Sim{gene}p",
                    "enables",
                    term,
                    "SIM_REF:1",
                    code,
                    "",
                    "F",
                    "simulated",
                )
                file.write("\t".join(cells) + "\t\tgene\ttaxon:32630\t20260101\tSIM\t\t\n")
        (draft / "challenge.toml").write_text(tomli_w.dumps(settings | {"ontology": str(ontology), "prospective": []}))
