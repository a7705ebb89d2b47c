import shutil
from functools import partial

import numpy as np
import pandas as pd
import pytest
from sklearn.feature_extraction.text import TfidfTransformer
from sklearn.metrics.pairwise import cosine_similarity
from sklearn.naive_bayes import BernoulliNB

from scoring.built.release import Release
from scoring.core.arrays import Pairs
from scoring.errors import InputError
from scoring.measures.per_term.results import measure
from scoring.methods import diffusion, guilt, kernel_ridge, labels_only, straw_man
from scoring.methods.catalogue import run_method
from scoring.methods.similarities import cosine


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


def members(release, data):
    return crossed(release, table(release, f"data/{data}"), "gene", "property").to_numpy(float)


def weights(release):
    genes = release.genes.names
    edges = table(release, "data/interactions").pivot(index="gene_a", columns="gene_b", values="weight")
    one_way = edges.reindex(index=genes, columns=genes).fillna(0).to_numpy()
    return one_way + one_way.T


def profiles(release):
    return table(release, "data/expression").set_index("gene").reindex(release.genes.names).T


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


@pytest.mark.parametrize(("settings", "alpha"), [({}, 1), ({"smoothing": 0.2}, 0.2)])
def test_the_straw_man_gives_the_log_odds_of_bernoulli_nb(release, labels, settings, alpha):
    features = np.hstack([members(release, "domains"), members(release, "phenotypes")])
    scores, training = straw_man.predict(release, **settings), release.training_genes
    for term in range(0, len(release.terms), 17):
        joint = (
            BernoulliNB(alpha=alpha).fit(features[training], labels[training, term]).predict_joint_log_proba(features)
        )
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
    if data == "interactions":
        links = (weights(release) != 0).astype(float)
    elif data == "domains":
        links = members(release, data) @ members(release, data).T
    else:
        r = profiles(release).corr(min_periods=3).to_numpy()
        links = np.where(r > 0.5, r, 0)
    np.fill_diagonal(links, 0)
    sums = links @ labels
    assert np.allclose(guilt.predict(release, data=data), sums / (1 + sums))


def test_coverage_counts_the_genes_that_were_not_wanted_too(release, labels):
    r = profiles(release).corr(min_periods=3).to_numpy()
    expected = np.where((r > 0.8) & ~np.eye(len(r), dtype=bool), r, 0) @ labels
    wanted = np.arange(0, len(r), 9)
    sums, covered = guilt.sums_and_coverage(release, "expression", wanted, 0.8)
    assert np.allclose(sums[wanted], expected[wanted])
    assert 0 < covered.mean() < 1
    assert np.array_equal(covered, expected.any(axis=1))
    assert np.allclose(guilt.predict(release, data="expression", least_r=0.8), expected / (1 + expected))
    assert not guilt.predict(release, data="expression", least_columns=len(profiles(release)) + 1).any()


@pytest.mark.parametrize(("settings", "steps", "retained"), [({}, 4, 0.6), ({"steps": 2, "retained": 0.9}, 2, 0.9)])
def test_diffusion_sums_the_walks_of_the_whole_matrix(release, labels, settings, steps, retained):
    links = abs(weights(release)) / abs(weights(release)).max()
    for has in (members(release, "domains"), members(release, "phenotypes")):
        counts = np.maximum(has.sum(axis=1), 1)
        links += (has / has.sum(axis=0)) @ has.T / np.outer(counts, counts) ** 0.25
    np.fill_diagonal(links, 0)
    degrees = np.maximum(links.sum(axis=1), 1e-30)
    step = retained * links / np.sqrt(np.outer(degrees, degrees))
    mass = sum(np.linalg.matrix_power(step, length) for length in range(1, steps + 1)) @ labels
    assert np.allclose(diffusion.predict(release, **settings), mass / (1 + mass), rtol=0, atol=1e-12)


@pytest.fixture(scope="module")
def cosines(release):
    edges, values = abs(weights(release)), profiles(release)
    return {
        "interactions": cosine_similarity(edges + np.diag(edges.max(axis=1))),
        "expression": values.fillna(values.mean()).corr().fillna(0).to_numpy(),
        **{
            data: cosine_similarity(TfidfTransformer().fit_transform(members(release, data)))
            for data in ("domains", "phenotypes")
        },
    }


@pytest.mark.parametrize("data", ["interactions", "domains", "expression"])
def test_similarities_agree_with_scikit_learn_and_pandas(release, cosines, data):
    some, others = np.arange(0, len(release.genes), 3), np.arange(len(release.genes))[::-2]
    assert np.allclose(cosine(release, data)(some, others), cosines[data][np.ix_(some, others)])


def test_kernel_ridge_solves_the_ridge_equations(release, labels, cosines):
    kernel = 1 + sum(alike**3 if data == "expression" else alike for data, alike in cosines.items())
    known = labels.any(axis=1)
    fitted = kernel[:, known] @ np.linalg.solve(kernel[np.ix_(known, known)] + 7 * np.eye(known.sum()), labels[known])
    assert np.allclose(kernel_ridge.predict(release, penalty=7), 0.5 + fitted / (2 + 2 * abs(fitted)))


@pytest.mark.parametrize(
    "predict",
    [straw_man.predict, labels_only.predict, diffusion.predict, kernel_ridge.predict]
    + [partial(guilt.predict, data=data) for data in ("interactions", "domains", "expression")],
)
def test_methods_learn_from_the_labels_in_memory_alone(release, tmp_path, predict):
    """As in cross-validation, which may hide every gene of a term."""
    ignored = shutil.ignore_patterns("labels.tsv", "annotations.tsv", "hierarchy.tsv")
    fold = Release(shutil.copytree(release.path, tmp_path / "release", ignore=ignored))
    kept = release.labels.terms != 0
    fold.labels = Pairs.of(release.labels.genes[kept], release.labels.terms[kept])
    scores = predict(fold)
    assert 0 <= scores.min() < scores.max() <= 1
    assert not np.allclose(scores[:, 0], predict(release)[:, 0])


@pytest.mark.parametrize(
    ("predict", "setting", "value"),
    [
        (diffusion.predict, "steps", 0),
        (diffusion.predict, "steps", 2.5),
        (diffusion.predict, "retained", float("nan")),
        (diffusion.predict, "retained", 1.5),
        (kernel_ridge.predict, "penalty", "high"),
        (kernel_ridge.predict, "most_training_genes", 0),
        (straw_man.predict, "smoothing", 0),
        (guilt.predict, "data", "missing"),
        (partial(guilt.predict, data="expression"), "least_r", -0.5),
    ],
)
def test_a_setting_out_of_range_is_named(release, predict, setting, value):
    with pytest.raises(InputError, match=f"the setting {setting} must be .*, not {value!r}"):
        predict(release, **{setting: value})


@pytest.mark.parametrize("method", ["straw-man", "diffusion", "kernel-ridge"])
def test_a_release_without_data_gives_tied_scores(release, method):
    bare = Release(release.path)
    bare.settings = {}
    assert np.ptp(run_method(method, bare), axis=0).max() < 1e-12


def test_guilt_by_association_lists_the_data_sets_it_could_use(release):
    with pytest.raises(InputError, match="one of domains, expression"):
        run_method("guilt-by-association", release)
