"""Where cafaeval is wrong, and what it cannot do."""

import gzip
import logging
from decimal import Decimal
from math import log2

import numpy as np
import pytest

from scoring.errors import InputError
from scoring.measures.per_gene.thresholds import Thresholds

CLEAN = ("A T:4 0.5", "A T:3 0.25", "B T:3 0.75")


@pytest.mark.parametrize("step", ["0.01", "0.001", "0.03", "0.3", "0.07", "0.99", "0.00001"])
def test_a_score_reaches_exactly_the_thresholds_up_to_it(step):
    exact = np.array([float(Decimal(step) * k) for k in range(1, int(1 / Decimal(step)) + 1) if Decimal(step) * k < 1])
    scores = np.concatenate([exact, np.nextafter(exact, 0), np.random.default_rng(0).random(500), [1, 5e-324]])
    for typed in (scores, scores.astype(np.float32)):
        expected = np.searchsorted(exact, typed.astype(np.float64), "right") + (typed > 0)
        assert Thresholds(float(step)).levels(typed).tolist() == expected.tolist()


def test_max_terms_keeps_the_best_whatever_the_order(case):
    rows = ["A T:5 0.1", "A T:3 0.9", "A T:3 0.8", "A T:5 0.5", "A T:4 0.5"]
    for order in (rows, rows[::-1]):
        case.write("pred/p", *order)
        first = case.run("-max_terms", 2)[0]
        assert (first["tp"], first["fp"]) == ("1.500", "0.500")


def test_the_best_weighted_s_has_a_table_of_its_own(case):
    case.write("truth", "A T:4")
    case.write("pred/p", "A T:1 0.9", "A T:3 0.5", "A T:4 0.3")
    case.run("-ia", case.write("ia", "T:3 8", "T:4 1", "T:2 1"))
    assert [case.table(name)[0]["tau"] for name in ("best_s", "best_s_w")] == ["0.010", "0.510"]


def test_a_gene_with_nothing_new_is_left_out(case):
    case.write("pred/p", "A T:3 0.9", "B T:3 0.9")
    first = case.run("-known", case.write("known", "A T:4"))[0]
    assert (first["n"], first["cov"], first["pr"]) == ("1.000", "1.000", "1.000")


@pytest.mark.parametrize("prop", ["max", "fill"])
def test_a_cycle_propagates_all_the_way_round(case, prop):
    case.ontology({1: [], 2: [1, 3], 3: [4], 4: [2], 5: [3]})
    case.write("truth", "A T:2")
    case.write("pred/p", "A T:5 0.9")
    first = case.run("-prop", prop)[0]
    assert (first["tp"], first["fp"], first["fn"]) == ("4.000", "1.000", "0.000")


def test_an_all_zero_file_has_no_rows_and_a_warning(case, caplog):
    case.write("pred/p", "A T:4 0")
    assert case.run() == case.table("best_f") == []
    assert "no score above 0" in caplog.text


@pytest.mark.parametrize(
    "content",
    [
        "\ufeffA\tT:4\t0.5\r\nA\tT:3\t0.25\r\nB\tT:3\t0.75",
        "Our scores\n\ntarget;term;score\nA;T:4;0,5\n;;\n A ; t:3 ; 0,25\nB;T:3;0,75\n",
        'A,T:4,0.5\n"A","T:3",0.25\n# B,T:4,1\nB,T:3,7.5e-1\nB,T:5,NA\n',
        "AUTHOR x\nMODEL 1\nKEYWORDS a, b.\nA T:4 0.5\nA  T:3 0.25\nB T:3 0.75\nB Text 0.9 it binds\nEND\n",
        "A\tT:4\t0.5\tmore\nA\tT:3\t0.25\tmore\nB T:3 0.75\n",
    ],
)
def test_files_as_people_save_them(case, content):
    case.write("pred/p", *CLEAN)
    clean = case.run()
    (case.folder / "pred/p").write_bytes(gzip.compress(content.encode()))
    (case.folder / "pred/.DS_Store").write_bytes(b"\0\1")
    assert case.run() == clean


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("A T:4 7", "the score 7.0 is outside"),
        ("Z T:4 -0.1", "the score -0.1 is outside"),
        ("A T:4 nan", "the score 'nan' is not a number"),
        ("A T:4 high", "the score 'high' is not a number"),
        ("A T:4", "expected a target, a term and a score"),
    ],
)
def test_a_bad_row_is_refused_with_its_line(case, row, cause):
    case.write("pred/p", *CLEAN * 100, row)
    with pytest.raises(InputError, match=f"line 301: {cause}"):
        case.run()
    assert not (case.folder / "out").exists()


def test_rows_that_are_passed_over_are_counted(case, caplog):
    caplog.set_level(logging.INFO)
    case.write("pred/p", *CLEAN * 99, "Z T:4 1", "A Text 1 it binds", "Z T:3 1", "a T:5 1", "A T:404 1", "END")
    assert case.run()[0]["fp"] == "0.500"
    assert "2 rows: no term and score" in caplog.text
    for message in ("2 rows: the target has no ground", "1 rows: the target is in the ground", "1 rows: no current"):
        assert message in caplog.text


def test_accretion_from_annotations(case):
    case.ontology({1: [], 2: [1], 3: [1], 4: [2, 3], 5: [4]})
    case.write("pred/p", *CLEAN)
    training = case.write("training", "a T:4", "b T:2", "b T:3", "c T:2", "d T:1")
    computed = case.run("-ia_from", training)
    bits = [float(line.split()[1]) for line in (case.folder / "out/ia.tsv").read_text().splitlines()]
    assert bits == pytest.approx([0, log2(5 / 4), log2(5 / 3), log2(3 / 2), 1])
    assert case.run("-ia", case.folder / "out/ia.tsv") == computed


def test_a_gaf_file_as_truth_counts_its_curated_rows(case):
    case.write("pred/p", *CLEAN)
    clean = case.run()
    rows = ["A a  T:4 R:1 IDA", "B b  T:3 R:1 IMP", "B b NOT T:4 R:1 IDA", "C c  T:4 R:1 IEA"]
    case.write("truth", "!gaf-version: 2.1", *(f"DB {row}  P" for row in rows))
    assert case.run() == clean


def test_a_stale_or_damaged_cache_changes_nothing(case):
    case.write("pred/p", *CLEAN)
    clean = case.run()
    (entry,) = (case.folder / "home/cache/ontologies").iterdir()
    content, written = entry.read_bytes(), entry.stat().st_mtime_ns
    assert (case.run(), entry.stat().st_mtime_ns) == (clean, written)
    for damaged in (b"", content[:-4], content[:-4] + b"\1\0\0\0", content.replace(b"T:4", b"T:9")):
        entry.write_bytes(damaged)
        assert (case.run(), entry.read_bytes()) == (clean, content)

    case.ontology({1: [], 2: [1], 3: [1], 4: [3], 5: [1]})
    changed = case.run()
    assert changed != clean
    (other,) = set(entry.parent.iterdir()) - {entry}
    other.write_bytes(content)
    assert case.run() == changed


def test_it_runs_where_no_cache_can_be_kept(case, monkeypatch):
    monkeypatch.setenv("FUNCARENA_HOME", str(case.write("pred/p", *CLEAN) / "below-a-file"))
    assert case.run(table="best_f")[0]["f"] == "1.000"


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("T:3 -2", "line 2: expected one number"),
        ("T:3 1 2", "line 2: expected one"),
        ("T:2 2", "line 1: T:2 has another"),
    ],
)
def test_a_bad_accretion_is_refused(case, row, cause):
    case.write("pred/p", *CLEAN)
    with pytest.raises(InputError, match=cause):
        case.run("-ia", case.write("ia", "T:2 1", row, "T:4 inf"))
