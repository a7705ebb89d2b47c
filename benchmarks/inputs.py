"""Simulated inputs of the MouseFunc paper's size, made once and kept in a scratch folder."""

from pathlib import Path

import numpy as np

from anonymize.build import build
from anonymize.config import read_config
from scoring.folder.private import BuiltChallenge
from scoring.formats.predictions.write import write_predictions
from scoring.formats.tables import write_table

GENES, ANNOTATED_GENES, TERMS = 21_603, 8_506, 2_815
BRANCHES = ("biological_process", "cellular_component", "molecular_function")


def paper_sized_challenge(scratch: Path) -> BuiltChallenge:
    folder, sources = scratch / "paper", scratch / "paper-sources"
    if folder.exists():
        return BuiltChallenge(folder)
    random = np.random.default_rng(0)
    sources.mkdir(parents=True, exist_ok=True)
    stanzas = (f"[Term]\nid: SIM:{term:07}\nnamespace: {BRANCHES[term % 3]}\n" for term in range(TERMS))
    (sources / "ontology.obo").write_text("".join(stanzas))
    # Log-uniform sizes, with room at both ends so that every term is still there after the split.
    sizes = np.exp(random.uniform(np.log(9), np.log(300), TERMS)).astype(int)
    pairs = (
        (f"g{gene}", f"SIM:{term:07}")
        for term, size in enumerate(sizes)
        for gene in random.choice(ANNOTATED_GENES, size, replace=False)
    )
    write_table(sources / "annotations.tsv", ("gene", "term"), pairs)
    write_table(sources / "genes.tsv", ("gene", "family"), ((f"g{gene}", gene % 500) for gene in range(GENES)))
    (sources / "challenge.toml").write_text(
        'title = "Simulated, of the paper\'s size"\nontology = "ontology.obo"\nsplit.seed = 0\n'
        'annotations.file = "annotations.tsv"\nidentifiers = {file = "genes.tsv", columns = [1]}\n'
        'data = [{name = "families", kind = "properties", file = "genes.tsv"}]\n'
    )
    built = build(read_config(sources / "challenge.toml"), folder)
    assert (len(built.release.genes), len(built.release.terms)) == (GENES, TERMS)
    return built


def predictions(built: BuiltChallenge, path: Path) -> Path:
    """Four-decimal scores that favour the true pairs."""
    if not path.exists():
        release = built.release
        scores = np.random.default_rng(1).random((len(release.genes), len(release.terms)))
        for truth in built.sets.values():
            scores[truth.positives.genes, truth.positives.terms] **= 0.25
        write_predictions(path, scores.round(4), release.genes, release.terms)
    return path
