"""Against cafaeval itself, and against the definitions where cafaeval has no such option."""

import gzip
import math
from itertools import product

import pytest

from scoring.core import graph
from scoring.measures.per_gene import sweep

evaluation = pytest.importorskip("cafaeval.evaluation")
pytestmark = pytest.mark.filterwarnings("ignore:The inplace keyword")


def run_cafaeval(case, ontology="o.obo", **options):
    paths = (str(case.folder / name) for name in (ontology, "pred", "truth"))
    tables = evaluation.cafa_eval(*paths, **options)
    evaluation.write_results(*tables, out_dir=str(case.folder / "theirs"), th_step=options.get("th_step", 0.01))
    return [path.stem.removeprefix("evaluation_") for path in (case.folder / "theirs").iterdir()]


def assert_same(ours, theirs, decimals=3):
    theirs.sort(key=lambda row: (row["filename"], row["ns"]))
    assert len(ours) == len(theirs) > 0
    for our, their in zip(ours, theirs, strict=True):
        assert list(our) == list(their)
        assert list(map(len, our.values())) == list(map(len, their.values()))
        assert list(our.values())[:3] == list(their.values())[:3]
        # A value halfway between two roundings may fall either way.
        numbers = [list(map(float, list(row.values())[3:])) for row in (our, their)]
        assert numbers[0] == pytest.approx(numbers[1], abs=1.1 * 10**-decimals)


@pytest.mark.parametrize(
    ("seed", "options"), list(enumerate(product(("cafa", "pred", "gt"), ("max", "fill"), (False, True), (False, True))))
)
def test_every_option_agrees_on_random_cases(case, seed, options, monkeypatch):
    norm, prop, no_orphans, weighted = options
    step = (0.05, 0.1, 0.01, 0.03, 0.25)[seed % 5]
    if seed % 3:
        monkeypatch.setattr(sweep, "WIDEST_BLOCK", 8)
        monkeypatch.setattr(graph, "CELLS_AT_ONCE", 200)
    case.randomize(seed)
    ia = str(case.folder / "ia") if weighted else None
    names = run_cafaeval(case, ia=ia, no_orphans=no_orphans, norm=norm, prop=prop, th_step=step)
    flags = ["-no_orphans"] * no_orphans + ["-ia", ia] * weighted
    case.run("-norm", norm, "-prop", prop, "-th_step", step, "-threads", seed % 3, *flags)
    assert len(list((case.folder / "out").iterdir())) == len(names) + weighted
    for name in names:
        assert_same(case.table(name), case.table(name, "theirs"), 3 if step < 0.1 else 2)


def test_max_terms_agrees_once_cafaeval_gets_only_the_best(case):
    case.ontology({term: [term // 2] * (term > 1) for term in range(1, 16)})
    case.write("truth", *(f"G{gene} T:{gene + 5}" for gene in range(9)))
    rows = {
        gene: sorted(((gene * 7 + term * 11) % 17 / 17 + 0.003, term) for term in range(1, 16)) for gene in range(9)
    }
    rows[0] = rows[0][:2]
    case.write("pred/p", *(f"G{gene} T:{term} {score}" for gene in rows for score, term in rows[gene]))
    ours = case.run("-max_terms", 3)
    case.write("pred/p", *(f"G{gene} T:{term} {score}" for gene in rows for score, term in rows[gene][-3:]))
    run_cafaeval(case)
    assert_same(ours, case.table("all", "theirs"))


def test_the_published_example(case, shared_data):
    example = shared_data / "cafa/example"
    (case.folder / "o.obo").write_bytes((example / "IDPO_disorder_function.obo").read_bytes())
    (case.folder / "truth").write_bytes((example / "ground_truth.tsv").read_bytes())
    for path in (example / "predictions").iterdir():
        (case.folder / "pred" / path.name).write_bytes(path.read_bytes())
    # pred_1 is published as 0.517, because cafaeval's threshold 0.06 misses its scores of 0.06.
    assert [row["f"] for row in case.run(table="best_f")] == ["0.541", "0.540", "0.669", "0.776", "0.675"]
    for path in (case.folder / "pred").iterdir():
        rows = map(str.split, path.read_text().splitlines())
        case.write(f"pred/{path.name}", *(f"{g} {t} {float(s) and float(s) + 1e-9}" for g, t, s in rows))
    for name in run_cafaeval(case):
        assert_same(case.table(name), case.table(name, "theirs"))


def test_cafa_6s_sample_with_text_rows(case, shared_data):
    sample = gzip.decompress((shared_data / "cafa/cafa6_sample_submission.tsv.gz").read_bytes()).decode()
    (case.folder / "pred/p").write_text(sample)
    pairs = [cells[:2] for cells in map(str.split, sample.splitlines()) if cells[1] != "Text"]
    terms = sorted({term for _, term in pairs})
    (case.folder / "o.obo").write_text("".join(f"[Term]\nid: {term}\nname: x\nnamespace: a\n\n" for term in terms))
    case.write("truth", *map(" ".join, pairs[::3]))
    run_cafaeval(case, th_step=0.25)
    assert_same(case.run("-th_step", 0.25), case.table("all", "theirs"), 2)


@pytest.mark.parametrize(("seed", "options"), list(enumerate([("known",), ("toi",), ("known", "toi")] * 2)))
def test_partial_knowledge_follows_the_definitions(case, seed, options):
    case.randomize(seed)

    def read(name):
        return [line.replace("OLD", "").split() for line in (case.folder / name).read_text().splitlines()]

    def above(term):
        return {term}.union(*map(above, case.parents[term])) if term in case.parents else set()

    def terms_of(rows):
        found = {}
        for gene, term, *_ in rows:
            found.setdefault(gene, set()).update(above(term))
        return found

    truth, known = terms_of(read("truth")), terms_of(read("known") if "known" in options else [])
    wanted = {term for (term,) in read("toi")} if "toi" in options else set(case.parents)
    bits = {term: float(value) for term, value in read("ia")}
    flags = [part for name in (*options, "ia") for part in (f"-{name}", case.folder / name)]
    rows = [row for row in case.run("-th_step", 0.09, *flags) if row["filename"] == "one.tsv"]
    assert len(rows) > 10
    for row, ending in product(rows, ("", "_w")):
        predicted = terms_of(cells for cells in read("pred/one.tsv") if float(cells[2]) >= float(row["tau"]))
        counts = []
        for gene, true in truth.items():
            counted = {term for term in wanted - known.get(gene, set()) if term[0] == row["ns"].upper()}
            said = predicted.get(gene, set())
            parts = (said & true, said - true, true - said)
            counts.append([sum(bits[term] if ending else 1 for term in part & counted) for part in parts])
        counts = [(tp, fp, fn) for tp, fp, fn in counts if tp + fn]
        precisions = [tp / (tp + fp) for tp, fp, _ in counts if tp + fp]
        expected = {
            "cov": len(precisions) / len(counts),
            "pr": sum(precisions) / max(len(precisions), 1),
            "rc": sum(tp / (tp + fn) for tp, _, fn in counts) / len(counts),
            "s": math.hypot(sum(fp for _, fp, _ in counts), sum(fn for _, _, fn in counts)) / len(counts),
        }
        assert {name: float(row[name + ending]) for name in expected} == pytest.approx(expected, abs=0.00051)
