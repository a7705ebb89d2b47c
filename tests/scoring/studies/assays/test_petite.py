from math import comb

import numpy as np
import openpyxl
import pytest

from anonymize.simulate.assays import petite_counts
from scoring.errors import InputError
from scoring.studies.assays.petite import petite_assay

WILD = [("WT", count, 100) for count in (17, 18, 19, 21, 22, 23)]


def verdicts(path, **options):
    return {row["gene"]: row for row in petite_assay(path, **options).tables["verdicts"].records()}


def write(tmp_path, rows, header="gene,petite,total"):
    (tmp_path / "counts.csv").write_text("\n".join([header, *(",".join(map(str, row)) for row in rows)]))
    return tmp_path / "counts.csv"


def test_both_the_effect_and_the_test_must_pass(tmp_path):
    mutants = {
        "up": (28, 29, 30, 31, 32, 30.0),
        "down": (8, 9, 10, 11, 12, 10),
        "just-20": (24, 24, 24, 24, 24, 24),
        "noisy": (2, 5, 16, 40, 50, 67),
        "alone": (90,),
        "uncounted": ("",),
    }
    rows = [(gene, count, 100 if count else "") for gene, counts in mutants.items() for count in counts]
    found = verdicts(write(tmp_path, [*WILD, *rows, *(("apart", count, 100) for count in range(30, 36))]))
    assert {gene: row["verdict"] for gene, row in found.items()} == {
        **dict.fromkeys(("up", "down", "apart"), "confirmed"),
        **dict.fromkeys(("just-20", "noisy"), "not confirmed"),
        **dict.fromkeys(("alone", "uncounted"), "inconclusive"),
    }
    assert [found[gene]["effect"] for gene in ("up", "down", "just-20", "noisy")] == pytest.approx(
        [0.5, -0.5, 0.2, 0.5]
    )
    assert found["just-20"]["p_value"] < 0.05
    assert found["apart"]["p_value"] == pytest.approx(2 / comb(12, 6))


def test_planted_effects_are_found_on_plates_that_differ(tmp_path, plates):
    effects = {f"m{number}": (1.5, 0.6)[number % 2] for number in range(60)}
    petite_counts(plates(50), effects, np.random.default_rng(0)).write(tmp_path / "counts.tsv")
    found = verdicts(tmp_path / "counts.tsv")
    assert all(found[gene]["confirmed"] == "yes" for gene in effects)
    assert np.mean([found[gene]["effect"] for gene in effects if effects[gene] > 1]) == pytest.approx(0.5, abs=0.05)
    null = [row for gene, row in found.items() if gene not in effects]
    assert 0.025 < np.mean([row["p_value"] < 0.05 for row in null]) < 0.075
    assert np.mean([row["confirmed"] == "yes" for row in null]) < 0.02


def test_a_workbook_of_white_and_red_colonies_with_a_named_wild_type(tmp_path):
    rows = [*WILD, *(("m", count, 100) for count in range(30, 36))]
    book = openpyxl.Workbook()
    for row in (["Counts of week 1"], [], ["Strain", "Red", "White colonies"]):
        book.active.append(row)
    for gene, petite, total in rows:
        book.active.append([gene.replace("WT", "by4741"), total - petite, petite])
    book.save(tmp_path / "counts.xlsx")
    assert verdicts(tmp_path / "counts.xlsx", wild_type="BY4741") == verdicts(write(tmp_path, rows))


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ([*WILD, ("m", 101, 100)], "line 8: there are more petite colonies"),
        ([*WILD, ("m", 0.3, 100)], "line 8: '0.3' is not a whole number"),
        ([*WILD, ("m", -1, 100)], "line 8: '-1' is not a whole number"),
        ([*WILD, ("m", "lawn", 100)], "line 8: the count 'lawn' is not a number"),
        ([*WILD, ("m", 3, "")], "line 8: one count is there"),
        ([*WILD, ("", 3, 10)], "line 8: the gene is missing"),
        ([("m", 1, 10)], "no row is of the wild type"),
        ([("WT", 0, 10), ("m", 1, 10)], "no petite colony"),
    ],
)
def test_bad_counts_are_refused(tmp_path, rows, message):
    with pytest.raises(InputError, match=message):
        petite_assay(write(tmp_path, rows))
