import pickle

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import average_precision_score, roc_auc_score

from funcarena import InputError, cross_validate, predict
from scoring.built import datasets


def noise(release):
    """Without ties, and on a scale that differs from fold to fold."""
    random = np.random.default_rng(int(release.training_genes.sum()))
    return (predict("diffusion", release) + random.random(release.shape) / 10) * random.uniform(0.01, 0.5)


def test_no_way_through_the_release_leads_to_a_hidden_label(release):
    given = []

    def pry(fold):
        given.append(fold)
        return np.zeros(fold.shape)

    folds = cross_validate(pry, release, folds=3).folds
    assert sorted(folds["gene"]) == release.genes.query("split == 'training'")["gene"].tolist()
    for fold, (_, hidden) in zip(given, folds.groupby("fold")["gene"], strict=True):
        shown = ~release.genes["gene"].isin(hidden).to_numpy()
        labels = release.labels.toarray() * shown[:, None]
        assert labels.sum() < release.labels.sum()
        assert np.array_equal(fold.labels.toarray(), labels)
        assert np.array_equal(datasets.read_labels(fold.indexed).toarray(), labels)
        direct = release.annotations[~release.annotations["gene"].isin(hidden)]
        pd.testing.assert_frame_equal(fold.annotations, direct.reset_index(drop=True))
        assert fold.terms["training_genes"].tolist() == labels.sum(axis=0).tolist()
        sizes = pd.cut(labels.sum(axis=0), [-1, 10, 30, 100, 300], labels=["3-10", "11-30", "31-100", "101-300"])
        assert fold.terms["category"].str.split().str[1].tolist() == list(sizes)
        assert fold.genes["split"].tolist() == release.genes["split"].where(shown, "held-out").tolist()
        assert fold.training_genes.tolist() == np.flatnonzero(fold.genes["split"] == "training").tolist()
        for holder in (fold, fold.indexed):
            with pytest.raises(InputError, match="has no folder"):
                _ = holder.path
        # A pickle has all that the object leads to.
        assert release.path.parent.parent.name.encode() not in pickle.dumps(fold)
        assert (fold.parents != release.parents).nnz == 0
        pd.testing.assert_frame_equal(fold.data["expression"], release.data["expression"])


def test_methods_that_know_nothing_of_a_gene_are_exactly_at_chance(release):
    methods = {
        "labels": lambda fold: fold.labels.toarray(),
        "frequency": lambda fold: np.tile(fold.labels.mean(axis=0), (fold.shape[0], 1)),
        "control": "labels-only",
    }
    assert set(cross_validate(methods, release).terms["auc"]) == {0.5}


def test_pooled_measures_agree_with_scikit_learn(release):
    made = []
    results = cross_validate({"noise": lambda fold: made.append(noise(fold)) or made[-1]}, release, folds=3)
    labels, sample, rows = release.labels.toarray(), np.arange(release.shape[1]) % 6 == 0, []
    for scores, (_, genes) in zip(made, results.folds.groupby("fold")["gene"], strict=True):
        hidden = release.genes["gene"].isin(genes).to_numpy()
        for term in np.flatnonzero(sample & labels[hidden].any(axis=0) & (labels[~hidden].sum(axis=0) >= 3)):
            pair = labels[hidden, term], scores[hidden, term]
            rows.append(
                (release.terms["term"][term], pair[0].sum(), roc_auc_score(*pair), average_precision_score(*pair))
            )
    expected = pd.DataFrame(rows, columns=["term", "positives", "auc", "auprc"]).eval("beaten = auc * positives")
    by_term = expected.groupby("term")
    found = results.terms.set_index("term").filter(release.terms["term"][sample], axis="index")
    assert found["positives"].to_dict() == by_term["positives"].sum().to_dict()
    assert found["auc"].to_dict() == pytest.approx((by_term["beaten"].sum() / by_term["positives"].sum()).to_dict())
    assert found["auprc"].to_dict() == pytest.approx(by_term["auprc"].mean().to_dict())
    assert 10 < len(found) < sample.sum()


def test_the_seed_decides_the_folds(release):
    first, again, other = (cross_validate("labels-only", release, 2, seed=seed).folds for seed in (1, 1, 2))
    assert (first.equals(again), first.equals(other)) == (True, False)


def test_data_is_read_once_and_a_method_cannot_spoil_it_for_the_next(release, monkeypatch):
    def spoil(fold):
        fold.data["interactions"].data[:] = fold.labels.data[:] = fold.training_genes[:] = 0
        return np.zeros(fold.shape)

    alone, read, read_table = cross_validate("diffusion", release, 2).terms, [], datasets.read_table
    monkeypatch.setattr(datasets, "read_table", lambda path, *rest: read.append(path.stem) or read_table(path, *rest))
    after = cross_validate([spoil, "diffusion"], release, 2).terms.query("submission == 'diffusion'")
    pd.testing.assert_frame_equal(after.reset_index(drop=True), alone)
    assert read == list(release.data)


@pytest.mark.parametrize("method", ["straw-man", "kernel-ridge"])
def test_shipped_methods_cope_with_a_term_that_loses_all_its_genes(release, method):
    def run(fold):
        scores = predict(method, fold)
        emptied.append((fold.terms["training_genes"] == 0).any())
        assert np.isfinite(scores).all()
        return scores

    emptied = []
    assert cross_validate(run, release, 2).leaderboard["mean_auc"][0] > 0.5
    assert any(emptied)


def test_the_command_runs_a_file_as_the_library_runs_its_function(funcarena, release, tmp_path):
    (tmp_path / "mine.py").write_text("def predict(r): return (r.data['interactions'] @ r.labels).sign().toarray()")
    arguments = ("mine.py", "guilt-by-association", release.path, "--folds", 3, "--seed", 4, "--data", "domains")
    assert "cross-validation: 480 genes" in funcarena("cross-validate", *arguments, "--out", ".", cwd=tmp_path).stdout
    methods = {
        "mine": lambda fold: (fold.data["interactions"] @ fold.labels).sign().toarray(),
        "guilt-by-association": lambda fold: predict("guilt-by-association", fold, data="domains"),
    }
    results = cross_validate(methods, release, folds=3, seed=4)
    for name in ("terms", "categories"):
        pd.testing.assert_frame_equal(getattr(results, name), pd.read_csv(tmp_path / f"{name}.tsv", sep="\t"))


@pytest.mark.parametrize(
    ("methods", "options", "message"),
    [
        ("diffusion", {"folds": 1}, "from 2 to 240, not 1"),
        ("diffusion", {"folds": 2.5}, "whole number"),
        ("diffusion", {"seed": -1}, "the seed must"),
        ({}, {}, "nothing to run"),
        (["a/mine.py", "b/mine.py"], {}, "both be the entry 'mine'"),
        ({"mine": np.zeros(3)}, {}, "a function of a release"),
        ("oracle", {}, "choose from straw-man"),
    ],
)
def test_mistakes_get_advice(release, methods, options, message):
    with pytest.raises(InputError, match=message):
        cross_validate(methods, release, **options)
