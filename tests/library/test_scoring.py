import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn.metrics import roc_auc_score

from funcarena import Challenge, InputError, check, score, write_scores


@pytest.fixture(scope="module")
def results(built, entries):
    return score(built.path, entries)


def wide(scores, release):
    return pd.DataFrame(scores, release.genes["gene"], release.terms["term"])


FORMS = {
    "csr": lambda scores, release: sparse.csr_array(scores),
    "dok": lambda scores, release: sparse.dok_array(scores),
    "shuffled table": lambda scores, release: wide(scores, release).iloc[::-1, ::-1],
    "three columns": lambda scores, release: wide(scores, release).stack().rename("score").reset_index(),
}


def test_the_library_and_the_command_agree(funcarena, built, entries, results, tmp_path):
    for name, scores in entries.items():
        write_scores(tmp_path / f"{name}.npy", scores, built.path)
    files = [tmp_path / f"{name}.npy" for name in entries]
    funcarena("score", built.path, *files, "--out", tmp_path)
    from_files = score(built.path, files)
    for name in ("terms", "categories"):
        written = pd.read_csv(tmp_path / f"{name}.tsv", sep="\t")
        for found in (results, from_files):
            pd.testing.assert_frame_equal(getattr(found, name), written, rtol=1e-12)


@pytest.mark.parametrize("form", FORMS)
def test_every_form_in_memory_gives_the_results_of_the_array(built, release, entries, form, tmp_path):
    scores = entries["diffusion"]
    expected, value = score(built.path, scores).terms, FORMS[form](scores, release)
    pd.testing.assert_frame_equal(score(built.path, value).terms, expected)
    write_scores(tmp_path / "entry.parquet", value, release)
    pd.testing.assert_frame_equal(score(built.path, tmp_path / "entry.parquet").terms, expected)


def test_a_table_of_some_terms_stays_partial_in_its_file(release, entries, tmp_path):
    write_scores(tmp_path / "some.tsv", wide(entries["diffusion"], release).iloc[:, :3], release)
    assert dict(check(tmp_path / "some.tsv", release)["coverage"])["all"] == 3 / release.shape[1]


def test_bad_scores_are_refused_under_their_entrys_name(built, entries):
    with pytest.raises(InputError, match=r"mine: the shape .* transpose it"):
        score(built.path, {"mine": entries["diffusion"].T})
    with pytest.raises(InputError, match="mine: row 1"):
        score(built.path, {"mine": entries["diffusion"] + 2})


def test_a_comparison_agrees_with_scikit_learn_and_the_leaderboard(built, release, entries, results):
    comparison = results.compare("diffusion", "straw-man")
    genes = pd.read_csv(built.private / "genes.tsv", sep="\t").query("split == 'held-out'").gene
    truth, scores = pd.read_csv(built.set_file("held-out"), sep="\t"), wide(entries["straw-man"], release).loc[genes]
    aucs, shares = {}, []
    for term, positives in truth.groupby("term").gene:
        negatives = scores[term].drop(positives).to_numpy()
        shares += [(gene, (1 + np.sign(scores.at[gene, term] - negatives).mean()) / 2) for gene in positives]
        if len(aucs) < 20:
            aucs[term] = roc_auc_score(genes.isin(positives), scores[term])
    assert comparison.terms.set_index("term").loc[list(aucs), "auc_straw-man"].to_dict() == pytest.approx(aucs)
    by_gene = comparison.genes.set_index("gene")["share_straw-man"].to_dict()
    assert by_gene == pytest.approx(pd.DataFrame(shares).groupby(0)[1].mean().to_dict())
    wins = results.leaderboard.query("set == 'held-out' and wins > 0").set_index("submission")["wins"]
    assert comparison.terms["better"].value_counts().to_dict() == wins.to_dict() != {}
    assert comparison.genes["better"].iloc[[0, -1]].tolist() == ["diffusion", "straw-man"]


def test_the_plot_shows_each_entrys_means(results):
    figure = results.plot(set="later")
    means = results.categories.query("set == 'later' and submission == 'straw-man'")["mean_auc"]
    np.testing.assert_array_equal(figure.axes[0].lines[1].get_xdata(), means)
    assert [text.get_text() for text in figure.legends[0].texts] == ["diffusion", "straw-man"]
    assert figure._repr_png_().startswith(b"\x89PNG")


def test_objects_show_as_tables_and_names_stay_text(built, release, entries):
    results = score(built.path, {"=<b>": entries["diffusion"], "other": entries["straw-man"]}, sets="live")
    assert set(results.terms["submission"]) == {"=<b>", "other"}
    for shown in (results, results.compare("=<b>", "other")):
        assert "<td>=&lt;b&gt;</td>" in shown._repr_html_()
        assert "=<b>" in repr(shown)
    assert "<td>interactions</td>" in release._repr_html_()
    assert "<td>later</td>" in Challenge(built.path)._repr_html_()


def test_mistakes_get_advice(built, release, entries, results):
    for mistake, message in [
        (lambda: score(release, entries), "use cross_validate"),
        (lambda: score(built.path, {}), "nothing to score"),
        (lambda: score(built.path, list(entries.values())), "give scores a name"),
        (lambda: results.compare("diffusion", "x"), "choose from diffusion, straw-man"),
        (lambda: results.compare("diffusion", "diffusion"), "with another entry"),
        (lambda: results.plot("x"), "choose from auc"),
        (lambda: results.plot(set="x"), "choose from held-out"),
    ]:
        with pytest.raises(InputError, match=message):
            mistake()
