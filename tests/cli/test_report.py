import tomllib

import numpy as np
import pandas as pd
import pytest
import tomli_w

from anonymize.config import read_config
from anonymize.designs.build import build
from anonymize.simulate.sources import write_sources
from scoring.methods.catalogue import run_method

pytestmark = pytest.mark.xdist_group("report command")


@pytest.fixture(scope="module")
def plain(tmp_path_factory, funcarena):
    """One entry, no prospective set, a size bin without terms, and enough held-out genes for thresholds."""
    folder = tmp_path_factory.mktemp("plain")
    path = write_sources(folder / "sources", genes=600, seed=2)
    settings = tomllib.loads(path.read_text()) | {"prospective": [], "terms": {"bins": [3, 11, 301, 5000, 6000]}}
    settings["split"]["held_out"] = 0.4
    path.write_text(tomli_w.dumps(settings))
    built = build(read_config(path), folder / "built")
    np.save(folder / "only.npy", run_method("diffusion", built.release))
    funcarena("report", "built", "only.npy", "--out", "report", "--unified", "unified.npy", cwd=folder)
    return folder, built


def table(folder, name):
    return pd.read_csv(folder / "tables" / f"{name}.tsv", sep="\t")


def test_one_entry_without_a_prospective_set(plain, funcarena):
    folder, _ = plain
    page = (folder / "report" / "index.html").read_text()
    assert "It takes two entries" in page
    assert "no prospective set" in page
    assert "nan" not in page.lower().split()
    assert table(folder / "report", "cross-fitting").optimism.abs().max() < 1e-12
    funcarena("score", "built", "only.npy", "--set", "held-out", "--out", "scored", cwd=folder)
    for name in ("categories", "terms"):
        reported = (folder / "report" / "tables" / f"round-1-held-out-{name}.tsv").read_text()
        assert reported == (folder / "scored" / f"{name}.tsv").read_text()


def test_new_predictions_are_the_unannotated_genes_above_each_threshold(plain):
    folder, built = plain
    scores, unified = np.load(folder / "only.npy"), np.load(folder / "unified.npy")
    known = np.zeros(scores.shape, bool)
    for truth in built.sets.values():
        known[truth.positives.genes, truth.positives.terms] = True
    held_out, expected = built.sets["held-out"].genes, {}
    for at, term in enumerate(built.release.terms.names):
        own, true = scores[held_out, at], known[held_out, at]
        hits = {level: true[own >= level] for level in own if level > scores[:, at].min()}
        good = [level for level, found in hits.items() if found.sum() >= 10 and found.mean() >= 0.3]
        for gene in np.flatnonzero((scores[:, at] >= min(good, default=2)) & ~known[:, at]):
            expected[built.gene_ids[gene], term] = unified[gene, at]
    found = table(folder / "report", "predictions")
    assert found.set_index(["gene", "term"]).calibrated_score.to_dict() == pytest.approx(expected)
    assert len(expected) > 100
    assert found.estimated_precision.min() >= 0.3
    assert table(folder / "report", "impact-branches").highly_novel.sum() == (found.novelty == "highly novel").sum()


def test_evidence_tests_the_network_and_an_outside_list(plain, funcarena):
    folder, _ = plain
    term = table(folder / "report", "impact").term[0]
    predicted = table(folder / "report", "predictions").query("term == @term")
    predicted.symbol.head(8).to_csv(folder / "list.csv", index=False)
    done = funcarena("evidence", "built", "report", term, "--genes", "list.csv", "--out", "evidence", cwd=folder)
    assert f"has 8 of the {len(predicted)} predictions" in done.stdout
    assert "in 10,000 random networks" in done.stdout
    assert table(folder / "evidence", "chance-interactions").networks.sum() == 10_000
    assert list(table(folder / "evidence", "genes").query("group == 'predicted'").gene) == list(predicted.gene)
    assert table(folder / "evidence", "matrix-expression").columns[-1].partition(": ")[2].startswith("array ")
    drawn = {path.name.partition("-")[0] for path in (folder / "evidence" / "figures").iterdir()}
    assert drawn == {"matrix", "properties", "network"}


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("report built only.npy sources/challenge.toml --out new", "challenge.toml"),
        ("report built only.npy --out sources", "no part of a report"),
        ("report built only.npy --out new --unified only.npy", "would overwrite this entry"),
        ("evidence built report GO:1 --out new", "not one of the challenge's terms"),
    ],
)
def test_bad_input_leaves_nothing_behind(plain, funcarena, arguments, cause):
    folder, _ = plain
    before = set(folder.rglob("*"))
    assert cause in funcarena(*arguments.split(), fails=True, cwd=folder).stderr
    assert set(folder.rglob("*")) == before
