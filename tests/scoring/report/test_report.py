"""One report on a simulated organism, with entries whose strengths are planted."""

import re
from contextlib import nullcontext
from functools import partial
from itertools import pairwise
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure
from sklearn.metrics import roc_auc_score

from anonymize.config import AnnotationRules
from anonymize.report import report_on
from anonymize.sets.knowledge import Knowledge
from scoring.built.entries import entry_from_memory
from scoring.built.private import BuiltChallenge
from scoring.core.axis import Axis
from scoring.documents.document import read_contents, read_rows_of
from scoring.errors import InputError
from scoring.formats.predictions.write import write_predictions
from scoring.methods.guilt import sums_and_coverage
from scoring.report.browser import Browser
from scoring.report.curves import with_points
from scoring.report.entries import ReportEntry, entries_of_files, mean_of, measure_entries
from scoring.report.gene_lists import read_gene_list
from scoring.report.overlap import overlap
from scoring.report.predictions import Cutoffs
from scoring.report.sections.unified import cross_fit

pytestmark = pytest.mark.xdist_group("report")

ODD = "=<i>$x$"


def labels_of(built):
    labels = np.zeros((len(built.release.genes), len(built.release.terms)), bool)
    for name in ("training", "held-out", "live"):
        labels[built.sets[name].positives.genes, built.sets[name].positives.terms] = True
    return labels


@pytest.fixture(scope="module")
def made(built, tmp_path_factory):
    folder, release, labels = tmp_path_factory.mktemp("report"), built.release, labels_of(built)
    random, branch = np.random.default_rng(0), np.array([name[:2] for name in release.term_categories])

    def skilled(skill):
        return random.random(labels.shape) ** np.where(labels, 1 / (1 + skill), 1)

    memorizer = skilled(0)
    memorizer[release.training_genes] = labels[release.training_genes]
    scores = {"bp": skilled(np.where(branch == "BP", 60, 2)), "rest": skilled(np.where(branch == "BP", 2, 60))}
    scores |= {"twin": scores["rest"] ** 2, "memorizer": memorizer}
    (folder / "first").mkdir()
    for name, own in {**scores, "first/bp": skilled(0)}.items():
        np.save(folder / f"{name}.npy", own)
    # Perfect on the terms that it attempts, which are under half of any category.
    few = [np.flatnonzero(mask)[0] for mask in release.category_masks.values() if mask.sum() > 2][:-1]
    terms = Axis([release.terms.names[term] for term in few])
    write_predictions(folder / f"{ODD}.tsv", labels[:, few].astype(float), release.genes, terms)
    files = [*(folder / f"{name}.npy" for name in scores), folder / f"{ODD}.tsv"]
    entries, out = entries_of_files(release, files, [folder / "first" / "bp.npy"]), folder / "out"
    unified = report_on(built, entries, out)

    def table(name):
        return pd.read_csv(out / "tables" / f"{name}.tsv", sep="\t")

    raw = np.where(branch == "BP", scores["bp"], scores["rest"])
    return SimpleNamespace(out=out, table=table, unified=unified, labels=labels, raw=raw, browser=Browser(out))


def test_every_figure_has_two_forms_a_caption_and_a_table_after_it(made):
    blocks, page = read_contents(made.out)["blocks"], (made.out / "index.html").read_text()
    figures = [(block, after) for block, after in pairwise(blocks) if block["kind"] == "figure"]
    assert len(figures) >= 14
    for block, after in figures:
        assert (made.out / "figures" / f"{block['name']}.pdf").read_bytes().startswith(b"%PDF")
        assert f'src="figures/{block["name"]}.svg"' in page
        assert len(block["caption"]) > 100
        assert after["kind"] == "table"
    assert "://" not in page


def test_an_odd_name_stays_text(made):
    assert ODD not in (made.out / "index.html").read_text()
    assert f"'{ODD}" in set(made.table("round-2-held-out-categories").submission)
    block = next(
        block for block in read_contents(made.out)["blocks"] if block.get("name") == "overfitting" and "texts" in block
    )
    assert ODD in {row["submission"] for row in read_rows_of(made.out, block)}


def test_each_category_takes_its_best_entry_and_never_a_partial_one(made):
    chosen = made.table("cross-fitting").query("category != 'all'")
    assert list(chosen.entry) == ["bp" if name.startswith("BP") else "rest" for name in chosen.category]


def test_unified_scores_sum_to_the_known_positives_in_the_chosen_entrys_order(made):
    assert made.unified.sum(axis=0) == pytest.approx(made.labels.sum(axis=0))
    assert (made.unified.argsort(axis=0) == made.raw.argsort(axis=0)).all()


def test_planted_similarity_overfitting_and_revision_show(made):
    closest = made.table("similarity").sort_values("pearson", ascending=False).iloc[0]
    assert (closest["first"], closest.second, closest.pearson) == ("rest", "twin", pytest.approx(1))
    ratio = made.table("overfitting").query("measure == 'auc'").groupby("submission").ratio.median()
    assert ratio["memorizer"] > 1.6
    assert ratio["rest"] == pytest.approx(1, abs=0.1)
    revision = made.table("revisions").query("set == 'held-out' and category == 'all'")
    assert list(revision.submission) == ["bp"]
    assert revision.first_auc.item() < 0.6 < 0.75 < revision.revised_auc.item()
    shares = made.table("variance").query("measure == 'auc'").set_index("factor").share_of_variance
    assert shares["branch × entry"] > 5 * shares["size bin × entry"]


def test_stability_is_the_deviation_of_five_subsets(made):
    table = made.table("stability").query("submission == 'bp'")
    assert list(table.sd) == pytest.approx(list(table.filter(like="subset_").std(axis=1)))
    assert made.table("stability").query("submission == 'memorizer'").sd.max() == 0


def test_evidence_codes_count_each_sets_pairs(made, built):
    for name in ("held-out", "later"):
        rows = pd.read_csv(built.set_file(name), sep="\t").query("status == 'positive'")
        expected = rows.evidence.str.split("|").explode().value_counts() / len(rows)
        found = made.table("evidence-codes").query("set == @name and pairs > 0").set_index("code").share
        assert found.to_dict() == pytest.approx(expected.to_dict())


def test_a_data_set_is_judged_on_the_genes_that_it_covers(made, built):
    sums = sums_and_coverage(built.release, "interactions", built.sets["held-out"].genes)[0]
    genes = [gene for gene in built.sets["held-out"].genes if sums[gene].any()]
    columns = zip(made.labels[genes].T, sums[genes].T, strict=True)
    aucs = [roc_auc_score(labels, scores) for labels, scores in columns if 0 < labels.sum() < len(genes)]
    row = made.table("data-sets").query("data == 'interactions' and category == 'all'").iloc[0]
    assert (row.coverage, row.mean_auc) == pytest.approx((sums.any(axis=1).mean(), np.mean(aucs)))


@pytest.fixture(scope="module")
def novelty(built):
    """The definition, followed pair by pair."""
    known, kept = Knowledge.load(built), AnnotationRules().kept_codes()
    terms, stated = {term.id: term for term in known.ontology.terms}, {}
    for gene, term, code in known.statements:
        stated.setdefault(gene, []).append((term, code))

    def above(term):
        return {term}.union(*map(above, terms[term].is_a + terms[term].part_of))

    def classify(gene, term):
        if any(code == "IEA" and term in above(own) for own, code in stated.get(gene, ())):
            return "re-prediction"
        general = {one for one in above(term) if len(above(one)) > 1}
        refines = any(code in kept and own in general for own, code in stated.get(gene, ()))
        return "refinement" if refines else "highly novel"

    return classify


def test_predictions_are_the_best_unannotated_genes_with_their_novelty(made, built, novelty):
    seen = set()
    for at, id_ in list(enumerate(built.release.terms.names))[::3]:
        rows = made.browser.predictions_of_term(made.browser.term(id_), 100)[:100]
        best = [gene for gene in np.argsort(-made.raw[:, at]) if not made.labels[gene, at]][:100]
        assert [row["gene"] for row in rows] == [built.gene_ids[gene] for gene in best]
        assert [row["novelty"] for row in rows] == [novelty(row["gene"], id_) for row in rows]
        seen |= {row["novelty"] for row in rows}
    assert len(seen) == 3
    best = np.sort(made.unified[7][~made.labels[7]])[::-1][:10]
    rows = made.browser.predictions_of_gene(made.browser.gene(built.gene_ids[7]))
    assert [row["calibrated_score"] for row in rows[:10]] == list(best)


def test_the_shortlist_is_the_greedy_choice_over_all_pairs(made, built, novelty):
    release, expected = built.release, []
    for mask in list(release.category_masks.values())[:-1]:
        picked, merit = [], np.where(mask & ~made.labels, made.unified, -1)
        for gene, term in zip(*np.unravel_index(np.argsort(-merit, axis=None)[:2000], merit.shape), strict=True):
            pair = (built.gene_ids[gene], release.terms.names[term])
            if merit[gene, term] > 0 and novelty(*pair) == "highly novel" and not set(pair) & set(sum(picked, ())):
                picked.append(pair)
        expected += picked[:3]
    assert [(row["gene"], row["term"]) for row in made.browser.shortlist()] == expected
    assert len(expected) > 20


def test_cross_fitting_removes_the_optimism_of_choosing_among_random_entries(built):
    random, shape = np.random.default_rng(0), labels_of(built).shape
    entries = [
        ReportEntry(str(at), (1,), lambda: entry_from_memory(random.random(shape), built.release)) for at in range(12)
    ]
    measured = measure_entries(built, built.sets["held-out"], entries, lambda step: None)
    chance = mean_of(np.array([latest.halves for latest in measured.latest.values()]))
    same, crossed = map(mean_of, cross_fit(measured))
    assert same > chance + 0.05
    assert crossed == pytest.approx(chance, abs=0.025)


def test_a_challenge_without_held_out_genes_is_refused(built, tmp_path):
    without = BuiltChallenge(built.path)
    del without.sets["held-out"]
    with pytest.raises(InputError, match="need held-out genes"):
        report_on(without, entries_of_files(built.release, [tmp_path / "entry.npy"]), tmp_path / "out")


def test_a_report_does_not_judge_by_the_training_set(built, tmp_path):
    with pytest.raises(InputError, match="saw the labels"):
        report_on(built, entries_of_files(built.release, [tmp_path / "entry.npy"]), tmp_path, judged="training")


def test_a_report_on_a_prospective_set_chooses_and_counts_by_that_set(built, tmp_path, monkeypatch):
    # Laying out and saving the figures is most of a report's time.
    monkeypatch.setattr("scoring.documents.document.laid_out", lambda *size: nullcontext(Figure()))
    monkeypatch.setattr("scoring.documents.document.save", lambda figure, stem: None)
    monkeypatch.setattr("scoring.report.predictions.LEAST_TRUE_POSITIVES", 2)
    later, past, random = built.sets["later"], labels_of(built), np.random.default_rng(0)
    gained = np.zeros_like(past)
    gained[later.positives.genes, later.positives.terms] = True
    scores = {"past": (past + random.random(past.shape)) / 2, "future": (gained + past + random.random(past.shape)) / 3}
    entries = [ReportEntry(name, (1,), partial(entry_from_memory, own, built.release)) for name, own in scores.items()]
    report_on(built, entries, tmp_path, judged="later")

    analyses = (tmp_path / "index.html").read_text().split("The value of each data set</h2>")[1]
    assert not re.search("held.out", analyses.replace("<td>held-out</td>", ""), re.IGNORECASE)
    chosen = pd.read_csv(tmp_path / "tables" / "cross-fitting.tsv", sep="\t").dropna(subset=["entry", "later"])
    assert (set(chosen.entry), set(chosen.later)) == ({"future"}, {1})
    impact = pd.read_csv(tmp_path / "tables" / "impact.tsv", sep="\t")
    assert len(impact) > 3
    for row in impact.itertuples():
        term = built.release.terms.position(row.term)
        genes = [gene for gene in later.genes if not past[gene, term] and scores["future"][gene, term] >= row.threshold]
        assert (row.later_true, row.later_called) == (gained[genes, term].sum(), len(genes))


def test_a_term_with_no_judged_gene_has_no_support():
    true, called = Cutoffs.of(np.zeros(0), np.zeros(0, bool)).support(np.array([0.9, 0.1]))
    assert list(true) == list(called) == [0, 0]


def test_a_drawn_curve_has_the_precision_that_is_shown_beside_it(made, built):
    term = made.browser.term(built.release.terms.names[np.bincount(built.sets["held-out"].positives.terms).argmax()])
    rows = with_points(made.browser.curves(term), term["negatives"])
    assert len(rows) >= 4
    for row in rows:
        assert next(y for x, y in row["precision_recall"] if x >= 0.2) == pytest.approx(row["p20r"])


def test_search_puts_whole_names_first(made, built):
    gene, term = made.browser.gene(built.gene_ids[0]), made.browser.term(built.release.terms.names[3])
    for text in (gene["id"], f" {gene['symbol'].upper()} ", gene["alias"], *made.browser.names(gene)):
        assert made.browser.search(text)[0]["id"] == gene["id"]
    for text in (term["id"].lower(), term["name"]):
        assert made.browser.search(text)[0]["id"] == term["id"]
    assert made.browser.search("%") == made.browser.search(" ") == made.browser.search("a\0'b") == []


def test_an_outside_list_is_counted_among_unannotated_genes(made, built, tmp_path):
    term = made.browser.term(built.release.terms.names[0])
    predicted, known = made.browser.predicted_genes(term), made.browser.known_genes(term)
    others = sorted(set(built.gene_ids) - {row["gene"] for row in predicted + known})
    listed = [*(row["symbol"].lower() for row in predicted[:4]), known[0]["gene"], others[0], "nonesuch"]
    path = tmp_path / "list.csv"
    path.write_text("\n".join(["Gene", *listed]))
    genes = read_gene_list(path, made.browser)
    assert genes["unmatched"] == ["nonesuch"]
    assert overlap(made.browser, term, genes) == (len(built.gene_ids) - len(known), 5, len(predicted), 4)
    untrue = [predicted[4]["gene"], *others[1:11]]
    path.write_text("\n".join(["Screen 1", "found;hit", *(f"TRUE;{x}" for x in listed), *(f"no;{x}" for x in untrue)]))
    assert overlap(made.browser, term, read_gene_list(path, made.browser)) == (16, 5, 5, 4)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "no gene is listed"),
        ("a\nb\n{0}", "2 of 3 names fit no gene"),
        ("{0}\tyes\n{1}\t0.3", "line 2: '0.3' is not yes or no"),
        ("{0}\tyes\n{0}\tno", "line 2: .* the other answer"),
    ],
)
def test_a_bad_outside_list_is_refused(made, built, tmp_path, text, cause):
    (tmp_path / "list.tsv").write_text(text.format(*built.gene_ids))
    with pytest.raises(InputError, match=cause):
        read_gene_list(tmp_path / "list.tsv", made.browser)
