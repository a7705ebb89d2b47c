import gzip
import shutil

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import average_precision_score, roc_auc_score

from anonymize.config import read_config
from anonymize.designs.build import build
from anonymize.simulate.assays import growth_curves, petite_counts
from scoring.formats.tables import OutputTable


def table(path):
    return pd.read_csv(path, sep="\t")


@pytest.fixture(scope="module")
def term(built):
    release = built.release
    gains = built.sets["later"].counts(len(release.terms))[0] * np.char.startswith(release.term_categories, "BP")
    return release.terms.names[gains.argmax()]


def test_one_turn_of_the_loop(funcarena, sources, built, term, tmp_path):
    def run(*arguments):
        return funcarena(*arguments, cwd=tmp_path).stdout

    files = sources.parent
    run("study", "derive", files / "ontology.obo", f"GO={files / 'annotations.gaf'}", "--term", term, "--out", "1.tsv")
    run("study", "run", built.path, "1.tsv", "--term", term, "--plates", 1, "--out", "first")
    wells, candidates = table(tmp_path / "first/plates.tsv"), table(tmp_path / "first/candidates.tsv")
    plates, true = OutputTable(list(wells), wells.to_numpy().tolist()), list(candidates.gene[:3])
    petite_counts(plates, dict.fromkeys(true, 2), np.random.default_rng(0)).write(tmp_path / "counts.csv")
    assert "3 of 12 genes are confirmed" in run("assay", "petite", "counts.csv", "--out", "petite.tsv")
    growth_curves(plates, {}, np.random.default_rng(0)).write(tmp_path / "curves.csv")
    assert "0 severe" in run("assay", "growth", "curves.csv", "--out", "growth.csv")
    run("study", "grow", "1.tsv", "petite.tsv", "--tier", "round 1", "--out", "2.tsv")
    assert set(table(tmp_path / "2.tsv").query("status == 'round 1'").gene) == set(true)

    said = run(
        "study", "run", built.path, "2.tsv", "--term", term, "--tested", "petite.tsv", "--plates", 1, "--out", "second"
    )
    assert "favours that method" in said
    loop = table(tmp_path / "second/loop.tsv").query("method == 'ensemble'").set_index(["trained_on", "version"]).auprc
    assert len(set(loop)) == 4
    first = table(tmp_path / "first/versions.tsv").set_index("method").auprc
    assert loop["GO", "GO"] == first["ensemble"] < loop["GO", "round 1"]
    again = table(tmp_path / "second/candidates.tsv").query("`class` != 'positive control'")
    assert len(set(again.gene) - set(candidates.gene)) == 11
    for name in ("petite.svg", "growth.pdf", "growth-wells.csv", "second/loop.svg", "second/auprc.pdf"):
        assert (tmp_path / name).stat().st_size > 1000

    lists = [f"second/rankings/{name}-1.tsv" for name in ("biopixie", "mefit", "spell")]
    run("standards", "2.tsv", *lists, "--ensemble", "--out", "lists")
    assert list(table(tmp_path / "lists/versions.tsv").auprc) == list(table(tmp_path / "second/versions.tsv").auprc)


def test_entries_are_scored_on_an_attached_standard_without_the_released_positives(
    funcarena, sources, built, term, tmp_path
):
    genes, at = np.array(built.gene_ids), built.release.terms.position(term)
    released, found = (one.of_terms(at, at + 1).genes for one in (built.release.labels, built.sets["later"].positives))
    statuses = np.full(len(genes), "negative")
    statuses[released], statuses[found] = "old", "new"
    shutil.copytree(sources.parent, tmp_path / "sources")
    rows = sorted(zip(genes, statuses, strict=True), key=lambda row: row[1] != "old")
    OutputTable(("gene", "status"), rows).write(tmp_path / "sources/gold.tsv")
    with (settings := tmp_path / "sources" / sources.name).open("a") as file:
        file.write(f'\n[[standard]]\nname = "gold"\nterm = "{term}"\nfile = "gold.tsv"\n')
    build(read_config(settings), tmp_path / "built")
    scores = np.random.default_rng(0).random((2, len(genes), len(built.release.terms)))
    for name, matrix in zip("ab", scores, strict=True):
        np.save(tmp_path / f"{name}.npy", matrix)

    assert (
        "No positive gene is left to judge by in: old"
        in funcarena("score", "built", "a.npy", "b.npy", "--out", "r", cwd=tmp_path).stdout
    )
    judged = statuses != "old"
    expected = [average_precision_score(statuses[judged] == "new", matrix[judged, at]) for matrix in scores]
    assert list(table(tmp_path / "r/standards/gold/versions.tsv").sort_values("method").auprc) == pytest.approx(
        expected
    )

    funcarena("robustness", "built", "a.npy", "b.npy", "--out", "firm", cwd=tmp_path)
    ranks = table(tmp_path / "r/categories.tsv").query("set == 'held-out' and category == 'all'")
    assert dict(table(tmp_path / "firm/later.tsv")[["entry", "rank"]].values) == dict(
        ranks[["submission", "rank"]].values
    )
    assert len(table(tmp_path / "firm/pairs.tsv")) == 8


def test_a_method_ranks_a_release_for_one_term(funcarena, built, term, tmp_path):
    funcarena("study", "rank", "spell", built.release.path, "--term", term, "--out", tmp_path / "spell.tsv")
    ranking = table(tmp_path / "spell.tsv")
    assert set(ranking.gene) == set(built.release.genes.names)
    assert ranking.score.is_monotonic_decreasing


def test_the_cafa_pi_files(funcarena, shared_data, tmp_path):
    truth, entry, names = (
        next((shared_data / "cafa").glob(f"cafapi_{kind}*")) for kind in ("benchmark", "example", "mapping")
    )
    assert "a table of identifiers" in funcarena("standards", truth, entry, "--out", tmp_path, fails=True).stderr
    funcarena("standards", truth, entry, "--identifiers", names, "--out", tmp_path)
    marks, scores, targets = (
        [line.split() for line in gzip.decompress(path.read_bytes()).decode().splitlines()]
        for path in (truth, entry, names)
    )
    gene_of = dict(targets)
    by_gene = {gene_of[target]: float(score) for target, score in scores[3:-1]}
    (row,) = table(tmp_path / "versions.tsv").itertuples()
    assert (row.positives, row.negatives) == (246, 2070)
    assert row.auc == pytest.approx(
        roc_auc_score([mark == "T" for _, mark in marks], [by_gene.get(gene, -1) for gene, _ in marks])
    )


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("standards s.tsv missing.tsv --out out", "missing.tsv: cannot be read"),
        ("standards s.tsv curves.tsv --out .", "curves.tsv: a result would overwrite this input"),
        ("study rank spell {built} --term GO:1 --out out", "'GO:1' is not a current term"),
        ("study grow s.tsv s.tsv --tier new --out out", "column headed confirmed"),
        ("assay petite s.tsv --out out", "no header names the columns gene, petite"),
    ],
)
def test_bad_input_exits_with_a_message_and_writes_nothing(funcarena, built, tmp_path, arguments, message):
    (tmp_path / "s.tsv").write_text("a\tT\nb\tF\n")
    (tmp_path / "curves.tsv").write_text("a\t1\nb\t0\n")
    assert message in funcarena(*arguments.format(built=built.path).split(), fails=True, cwd=tmp_path).stderr
    assert not (tmp_path / "out").exists()
