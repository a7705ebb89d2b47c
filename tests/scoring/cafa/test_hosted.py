import csv
import re
import shutil
from dataclasses import replace
from io import BytesIO

import numpy as np
import pandas as pd
import pytest

from scoring.built.entries import read_entry
from scoring.built.release import Release
from scoring.core.ontology import GO_BRANCHES
from scoring.formats.ontologies.read import read_ontology
from scoring.leaderboard.score_files import measure_all
from scoring.leaderboard.standings import leaderboard
from scoring.measures.per_term.results import TermResults


def entry(built, name, signal, release=None):
    truth, release = built.sets[name], release or built.release
    scores = np.random.default_rng(0).random((len(release.genes), len(release.terms))) ** 8
    scores[truth.positives.genes, truth.positives.terms] **= 1 - signal
    return scores, measure_all(scores, np.ones(len(release.terms), bool), release, truth)


def test_a_challenge_has_the_numbers_of_the_command(built, case):
    release = built.release
    genes, terms = release.genes.names, release.terms.names
    shutil.copy(release.path / "ontology.obo", case.folder / "o.obo")
    for name in set(built.sets) - {"training"}:
        truth, (scores, results) = built.sets[name], entry(built, name, 0.8)
        for file, pairs in (("truth", truth.positives), ("known", truth.left_out)):
            case.write(file, *(f"{genes[g]} {terms[t]}" for g, t in zip(pairs.genes, pairs.terms, strict=True)))
        case.write(
            "pred/p", *(f"{genes[g]} {term} {scores[g, t]}" for g in truth.genes for t, term in enumerate(terms))
        )
        options = ("-toi", release.path / "terms.tsv", "-known", case.folder / "known")
        case.run(*options, "-ia_from", release.path / "annotations.tsv")
        for at, column in enumerate(("f", "f_w", "s_w")):
            expected = {GO_BRANCHES[row["ns"]]: float(row[column]) for row in case.table(f"best_{column}")}
            assert {branch: own[at] for branch, own in results.branches.items()} == pytest.approx(expected, abs=0.00051)


@pytest.mark.parametrize("form", ["pairs", "rows", "columns", "parquet", "parquet columns"])
def test_terms_outside_the_challenge_are_propagated_as_by_the_command(built, case, form):
    release, truth = built.release, built.sets["held-out"]
    genes, terms = release.genes.names, release.terms.names
    shutil.copy(release.path / "ontology.obo", case.folder / "o.obo")
    every = [*re.findall(r"(?m)^(?:alt_)?id: (\S+)", (case.folder / "o.obo").read_text()), "GO:404"]
    scores = np.random.default_rng(0).random((len(truth.genes), len(every)))
    table = pd.DataFrame(scores * (scores < 0.1) * 10, [genes[gene] for gene in truth.genes], every)
    pairs = table.stack()[lambda score: score > 0]
    pairs.to_csv(case.folder / "pred" / "p", sep="\t", header=False)
    positives = zip(truth.positives.genes, truth.positives.terms, strict=True)
    case.write("truth", *(f"{genes[gene]} {terms[term]}" for gene, term in positives))
    case.run("-toi", release.path / "terms.tsv")
    expected = {GO_BRANCHES[row["ns"]]: float(row["f"]) for row in case.table("best_f")}

    writers = {"pairs": pairs.to_csv, "rows": table.to_csv, "columns": table.T.to_csv, "parquet": table.to_parquet}
    writers.get(form, table.T.to_parquet)(case.folder / "entry")
    found = read_entry(case.folder / "entry", release)

    def fmax(scores):
        return {branch: own[0] for branch, own in measure_all(scores, found.attempted, release, truth).branches.items()}

    assert fmax(found.scores) == pytest.approx(expected, abs=0.00051)
    assert fmax(found.dense()) != pytest.approx(expected, abs=0.00051)


def test_the_released_weights_are_the_training_genes_accretion(built):
    ontology = read_ontology(built.release.path / "ontology.obo")
    genes_with = {term.id: set() for term in ontology.terms}
    with (built.release.path / "annotations.tsv").open() as file:
        for row in csv.DictReader(file, delimiter="\t"):
            for above in ontology.graph.above([ontology.index[row["term"]]]).nonzero()[0]:
                genes_with[ontology.terms[above].id].add(row["gene"])
    with (built.release.path / "hierarchy.tsv").open() as file:
        for row in csv.DictReader(file, delimiter="\t"):
            term = ontology.terms[ontology.index[row["term"]]]
            parents = term.is_a + term.part_of
            with_parents = set.intersection(*(genes_with[parent] for parent in parents or [term.id]))
            assert float(row["weight"]) == pytest.approx(
                np.log2((1 + len(with_parents)) / (1 + len(genes_with[term.id])))
            )
            assert set(row["parents"].split()) == set(parents) & set(built.release.terms.names)


def test_scoring_needs_no_ontology(built, tmp_path):
    copy = shutil.copytree(built.release.path, tmp_path / "release", ignore=shutil.ignore_patterns("*.obo"))
    assert entry(built, "held-out", 0.5, Release(copy))[1].branches == entry(built, "held-out", 0.5)[1].branches


def test_an_entry_that_reaches_no_threshold_has_an_fmax_of_zero(built):
    scores = np.full((len(built.release.genes), len(built.release.terms)), 0.001)
    results = measure_all(scores, np.ones(scores.shape[1], bool), built.release, built.sets["held-out"])
    assert [(f, weighted, s > 0) for f, weighted, s in results.branches.values()] == [(0, 0, True)] * 3


@pytest.mark.parametrize(("by", "ranks"), [("fmax", [1, 2]), ("weighted_fmax", [2, 1]), ("smin", [2, 1])])
def test_ranking_by_the_mean_over_branches(built, by, ranks):
    release, results = Release(built.release.path), entry(built, "held-out", 0.5)[1]
    release.settings["ranking"]["by"] = by
    entries = {
        "one": replace(results, branches={"BP": [0.9, 0.1, 5], "CC": [0.3, 0.1, 5], "MF": [0.3, 0.1, 2]}),
        "two": replace(results, branches={"BP": [0.4, 0.2, 3], "CC": [0.4, 0.2, 3], "MF": [0.4, 0.2, 3]}),
    }
    standings = leaderboard(release, built.sets["held-out"], entries)
    assert [row.rank for row in standings[-2:]] == ranks
    assert (standings[-2].statistics["fmax"], standings[-2].statistics["smin"]) == (0.5, 4)
    assert (standings[0].category[:2], standings[0].statistics["fmax"]) == ("BP", 0.9)


def test_the_training_set_has_none_and_is_ranked_by_wins(built):
    release = Release(built.release.path)
    release.settings["ranking"]["by"] = "smin"
    entries = {str(signal): entry(built, "training", signal)[1] for signal in (0, 0.9)}
    overall = leaderboard(release, built.sets["training"], entries)[-2:]
    assert [(row.rank, "smin" in row.statistics) for row in overall] == [(2, False), (1, False)]


@pytest.mark.parametrize("name", ["held-out", "training"])
def test_stored_results_keep_them(built, name):
    results, file = entry(built, name, 0.5)[1], BytesIO()
    results.save(file)
    assert TermResults.load(BytesIO(file.getvalue())).branches == results.branches
