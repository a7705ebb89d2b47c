import shutil

import numpy as np
import pandas as pd
import pytest
from sklearn.naive_bayes import BernoulliNB

from scoring.built.release import Release
from scoring.errors import InputError
from scoring.measures.per_term.results import measure
from scoring.methods.catalogue import run_method
from scoring.methods.guilt import neighbour_sums


@pytest.fixture(scope="module")
def release(built, tmp_path_factory):
    """A copy with no private folder beside it."""
    return Release(shutil.copytree(built.release.path, tmp_path_factory.mktemp("alone") / "release"))


def table(release, name):
    return pd.read_csv(release.path / f"{name}.tsv", sep="\t")


def crossed(release, frame, first, second):
    return pd.crosstab(frame[first], frame[second]).reindex(release.genes.names, fill_value=0)


@pytest.fixture(scope="module")
def labels(release):
    return crossed(release, table(release, "labels"), "gene", "term")[release.terms.names].to_numpy()


@pytest.mark.parametrize(
    ("method", "data", "least"),
    [
        ("straw-man", None, 0.55),
        ("guilt-by-association", "domains", 0.6),
        ("diffusion", None, 0.75),
        ("kernel-ridge", None, 0.75),
    ],
)
def test_methods_find_the_planted_signal(built, release, method, data, least):
    scores = run_method(method, release, data)
    assert 0 <= scores.min() < scores.max() <= 1
    assert measure(scores, np.ones(len(release.terms), bool), built.sets["held-out"])["auc"].mean() > least


def test_the_straw_man_gives_the_log_odds_of_bernoulli_nb(release, labels):
    features = np.hstack(
        [crossed(release, table(release, f"data/{name}"), "gene", "property") for name in ("domains", "phenotypes")]
    )
    scores, training = run_method("straw-man", release), release.training_genes
    for term in range(0, len(release.terms), 17):
        joint = BernoulliNB().fit(features[training], labels[training, term]).predict_joint_log_proba(features)
        centred = 2 * scores[:, term] - 1
        assert centred / (1 - abs(centred)) == pytest.approx(joint[:, 1] - joint[:, 0], abs=1e-8)


def test_labels_only_averages_conditional_shares(release, labels):
    gene = labels.sum(axis=1).argmax()
    expected = np.mean([labels[labels[:, term] == 1].mean(axis=0) for term in labels[gene].nonzero()[0]], axis=0)
    scores = run_method("labels-only", release)
    assert scores[gene] == pytest.approx(expected)
    assert not np.delete(scores, release.training_genes, axis=0).any()


@pytest.mark.parametrize("data", ["interactions", "domains", "expression"])
def test_guilt_by_association_sums_over_annotated_neighbours(release, labels, data):
    frame, genes = table(release, f"data/{data}"), release.genes.names
    if data == "interactions":
        links = crossed(release, frame, "gene_a", "gene_b").reindex(columns=genes, fill_value=0).to_numpy()
        links = links + links.T
    elif data == "domains":
        members = crossed(release, frame, "gene", "property").to_numpy()
        links = members @ members.T
    else:
        r = frame.set_index("gene").reindex(genes).T.corr(min_periods=3).to_numpy()
        links = np.where(r > 0.5, r, 0)
    np.fill_diagonal(links, 0)
    assert np.allclose(neighbour_sums(release, data), links @ labels)


@pytest.mark.parametrize("method", ["straw-man", "diffusion", "kernel-ridge"])
def test_a_release_without_data_gives_tied_scores(release, method):
    bare = Release(release.path)
    bare.settings = {}
    assert np.ptp(run_method(method, bare), axis=0).max() < 1e-12


def test_guilt_by_association_lists_the_data_sets_it_could_use(release):
    with pytest.raises(InputError, match="one of domains, expression"):
        run_method("guilt-by-association", release)
