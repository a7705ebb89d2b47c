"""Write a simulated organism as the source files that a real one comes in."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import tomli_w

from anonymize.simulate.organism import Organism, simulate_organism
from scoring.formats.ontologies.obo import write_obo
from scoring.formats.tables import write_table

CURATED = ("IDA", "IMP", "IGI", "IPI", "ISS", "TAS")
ARRAYS = 24


def write_sources(
    folder: Path, *, title: str = "Simulated organism", genes: int = 2000, seed: int = 0, live: float = 0
) -> Path:
    """Returns the path of the challenge.toml."""
    random = np.random.default_rng(seed)
    organism = simulate_organism(genes, random)
    folder.mkdir(parents=True, exist_ok=True)
    write_obo(folder / "ontology.obo", organism.ontology)
    names = ((_id(gene), _locus(gene), _symbol(gene)) for gene in range(genes))
    write_table(folder / "identifiers.tsv", ("id", "locus", "symbol"), names)
    _write_snapshots(folder, organism, random)
    write_table(folder / "interactions.tsv", ("gene_a", "gene_b", "weight"), _interactions(organism, random))
    write_table(folder / "domains.tsv", ("gene", "domain"), _properties(organism, 2, "domain", 0.6, random))
    write_table(folder / "phenotypes.tsv", ("gene", "phenotype"), _properties(organism, 0, "phenotype", 0.3, random))
    header = ("YORF", "NAME", "GWEIGHT", *(f"array {number + 1}" for number in range(ARRAYS)))
    write_table(folder / "expression.pcl", header, _expression(organism, random))
    settings = {
        "title": title,
        "ontology": "ontology.obo",
        "annotations": {"file": "annotations.gaf"},
        "identifiers": {"file": "identifiers.tsv"},
        "split": {"held_out": 0.2 if live else 0.1, "live": live, "seed": seed},
        "prospective": [{"name": "later", "file": "later.gaf"}],
        "data": [
            {"name": "interactions", "kind": "network", "file": "interactions.tsv"},
            {"name": "domains", "kind": "properties", "file": "domains.tsv"},
            {"name": "phenotypes", "kind": "properties", "file": "phenotypes.tsv"},
            {"name": "expression", "kind": "matrix", "file": "expression.pcl"},
        ],
    }
    path = folder / "challenge.toml"
    path.write_text(
        "# Simulated data. The seed makes the split public: leave it out in a real challenge.\n"
        + tomli_w.dumps(settings),
        "utf-8",
    )
    return path


def _id(gene: int) -> str:
    return f"SIMG{gene + 1:06}"


def _locus(gene: int) -> str:
    return f"SL{gene + 1:05}W"


def _symbol(gene: int) -> str:
    return f"Sim{gene + 1}p"


def _write_snapshots(folder: Path, organism: Organism, random: np.random.Generator) -> None:
    first, gained = ["!gaf-version: 2.2\n!Simulated data\n"], []
    for functions, relation, aspect in zip(
        organism.functions, ("involved_in", "located_in", "enables"), "PCF", strict=True
    ):
        for gene, term in enumerate(functions.tolist()):
            curated = CURATED[random.integers(len(CURATED))]
            if random.random() < organism.attention[gene]:
                first.append(_gaf_row(organism, gene, relation, term, curated, aspect))
                continue
            # What is not yet known may have been guessed by a program, or be known only roughly.
            if random.random() < 0.3:
                first.append(_gaf_row(organism, gene, relation, term, "IEA", aspect))
            if random.random() < 0.3:
                first.append(_gaf_row(organism, gene, relation, organism.parent(term), curated, aspect))
            if random.random() < 0.6:
                gained.append(_gaf_row(organism, gene, relation, term, CURATED[random.integers(2)], aspect))
    (folder / "annotations.gaf").write_text("".join(first), "utf-8")
    (folder / "later.gaf").write_text("".join(first + gained), "utf-8")


def _gaf_row(organism: Organism, gene: int, relation: str, term: int, evidence: str, aspect: str) -> str:
    statement = ("SIM", _id(gene), _symbol(gene), relation, organism.ontology.terms[term].id, "SIM_REF:1", evidence)
    about = ("", aspect, "simulated gene", _locus(gene), "gene", "taxon:32630", "20260101", "SIM", "", "")
    return "\t".join(statement + about) + "\n"


def _interactions(organism: Organism, random: np.random.Generator) -> Iterator[tuple[str, str, float]]:
    """Edges within modules, within compartments, and at random."""
    for groups, chance in ((organism.modules, 0.9), (organism.functions[1], 0.5), (np.zeros(organism.size), 1.0)):
        order = np.lexsort((random.random(organism.size), groups))
        for first, second in zip(order[:-1].tolist(), order[1:].tolist(), strict=True):
            if groups[first] == groups[second] and random.random() < chance:
                yield _locus(first), _locus(second), round(random.uniform(0.3, 1), 2)


def _properties(
    organism: Organism, branch: int, noun: str, chance: float, random: np.random.Generator
) -> Iterator[tuple[str, str]]:
    """Properties that mark a gene's function in one branch or its parent, among as many that mean nothing."""
    for gene, term in enumerate(organism.functions[branch].tolist()):
        for marker in (
            term,
            organism.parent(term),
            len(organism.ontology) + int(random.integers(organism.size // 10 + 1)),
        ):
            if random.random() < chance:
                yield _symbol(gene), f"{noun} {marker}"


def _expression(organism: Organism, random: np.random.Generator) -> Iterator[list[object]]:
    by_process = random.normal(size=(len(organism.ontology), ARRAYS))[organism.functions[0]]
    by_module = random.normal(size=(organism.modules.max() + 1, ARRAYS))[organism.modules]
    values = (0.6 * by_process + 0.5 * by_module + random.normal(size=by_process.shape)).round(2)
    yield ["EWEIGHT", "", "", *[1] * ARRAYS]
    for gene, row in enumerate(values.tolist()):
        yield [_locus(gene), _symbol(gene), 1, *(None if random.random() < 0.02 else value for value in row)]
