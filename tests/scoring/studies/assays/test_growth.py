from collections import Counter

import numpy as np
import openpyxl
import pytest
from scipy.optimize import curve_fit

from anonymize.simulate.assays import HOURS, Fitness, growth_curves
from scoring.errors import InputError
from scoring.formats.tables import OutputTable
from scoring.studies.assays.correction import corrected, count_outliers
from scoring.studies.assays.fitting import fit_growth
from scoring.studies.assays.growth import classify, growth_assay

PLANTED = {
    "severe": {"glycerol": Fitness(rate=0)},
    "moderate": {"glycerol": Fitness(rate=0.75, capacity=0.6)},
    # A lower plateau alone would also lower the fitted rate.
    "weak": {"glycerol": Fitness(rate=1.2, capacity=0.62)},
    "none": dict.fromkeys(("glycerol", "glucose"), Fitness(rate=0.7, capacity=0.6)),
}


def verdicts(table, path, **options):
    table.write(path)
    return {row["gene"]: row for row in growth_assay(path, **options).tables["verdicts"].records()}


def thinned(table):
    """Hourly readings, which are enough and four times as quick."""
    return OutputTable([*table.header[:4], *table.header[4::4]], [[*row[:4], *row[4::4]] for row in table.rows])


@pytest.fixture(scope="module")
def plate(plates):
    return thinned(growth_curves(plates(1), {("m3", "glycerol"): Fitness(rate=0)}, np.random.default_rng(1)))


def test_the_fit_agrees_with_scipy_and_takes_the_window_before_the_plateau():
    noise = np.random.default_rng(0).normal(0, 0.002, (3, len(HOURS)))
    curves = noise + [0.1 + 0.01 * np.exp(0.12 * np.minimum(HOURS, end)) for end in (42, 29, 22)]
    fit = fit_growth(np.tile(HOURS, (3, 1)), curves)
    assert fit.window.tolist() == [1, 2 / 3, 1 / 2]
    for curve, end, rate, adjusted in zip(curves, (42, 28, 21), fit.rate, fit.adjusted_r2, strict=True):
        t, y = HOURS[end >= HOURS], curve[end >= HOURS]
        (a, b, c), _ = curve_fit(lambda t, a, b, c: a + b * np.exp(c * t), t, y, (0.1, 0.01, 0.1))
        residual = np.square(y - a - b * np.exp(c * t)).sum() / (len(t) - 3)
        assert (rate, adjusted) == pytest.approx((c, 1 - residual / y.var(ddof=1)), rel=1e-5)


def test_flat_falling_and_noisy_wells_are_not_exponential():
    curves = np.array([0 * HOURS + 0.1, 1 - 0.01 * np.exp(0.1 * HOURS), np.random.default_rng(0).random(len(HOURS))])
    assert (fit_growth(np.tile(HOURS, (3, 1)), curves).adjusted_r2 < 0.1).all()


def test_without_sick_strains_the_correction_is_the_plain_means():
    random = np.random.default_rng(0)
    values, factors = random.normal(size=(3, 8, 12)), np.indices((3, 8, 12)).reshape(3, -1)
    means = (values.mean(axis=others, keepdims=True) for others in ((1, 2), (0, 2), (0, 1)))
    expected = values - sum(means) + 2 * values.mean()
    found = corrected(values.ravel(), list(factors), random.permutation(288) // 6, np.zeros(288, bool))
    assert found == pytest.approx(expected.ravel())


@pytest.mark.parametrize(
    ("low", "high", "wild_range", "outliers"), [(-2, 6, 1, 0), (-2, 6.1, 1, 1), (-2.1, 6.1, 1, 2), (-2.1, 6.1, 3, 0)]
)
def test_outliers_lie_beyond_fences_as_wide_as_the_wild_types(low, high, wild_range, outliers):
    assert count_outliers(np.array([low, 1, 2, 2, 3, high]), np.repeat([0, wild_range], 12)) == outliers


@pytest.mark.parametrize(
    ("glycerol", "glucose", "verdict"),
    [
        ("no growth,no growth", "normal,normal", "severe"),
        ("no growth,no growth", "defective,normal", "severe"),
        ("no growth,not measured", "normal,normal", "moderate"),
        ("normal,no growth", "normal,normal", "moderate"),
        ("defective,defective", "normal,normal", "moderate"),
        ("defective,defective", "normal,defective", "weak"),
        ("normal,defective", "normal,normal", "weak"),
        ("no growth,no growth", "no growth,no growth", "none"),
        ("normal,normal", "defective,defective", "none"),
        ("defective,inconclusive", "normal,normal", "inconclusive"),
    ],
)
def test_the_classes(glycerol, glucose, verdict):
    states = zip(("glycerol", "glucose"), (glycerol, glucose), strict=True)
    tests = {
        (medium, name): state
        for medium, two in states
        for name, state in zip(("rate", "density"), two.split(","), strict=True)
    }
    assert classify(tests) == verdict


def test_planted_defects_are_found_under_plate_and_edge_artefacts(plates, tmp_path):
    planted = {f"m{number}": list(PLANTED)[number % 4] for number in range(72)}
    fitness = {(gene, medium): one for gene, kind in planted.items() for medium, one in PLANTED[kind].items()}
    found = verdicts(thinned(growth_curves(plates(24), fitness, np.random.default_rng(0))), tmp_path / "curves.tsv")
    conclusive = {gene: row for gene, row in found.items() if row["verdict"] != "inconclusive"}
    assert len(conclusive) > 0.98 * len(found)
    assert np.mean([conclusive[gene]["verdict"] == kind for gene, kind in planted.items() if gene in conclusive]) > 0.9

    null = [row for gene, row in conclusive.items() if gene not in planted]
    p_values = np.array([value for row in null for column, value in row.items() if column.endswith("p_value")])
    assert 0.025 < np.mean(p_values < 0.05) < 0.075
    assert np.mean([row["verdict"] != "none" for row in null]) < 0.08
    assert np.mean([row["confirmed"] == "yes" for row in null]) < 0.025


def test_healthy_strains_pass_on_plates_where_most_are_sick(plates, tmp_path):
    sick = {(f"m{number}", "glycerol"): Fitness(0.75, 0.6) for number in range(8 * 8)}
    found = verdicts(thinned(growth_curves(plates(8), sick, np.random.default_rng(0))), tmp_path / "curves.tsv")
    calls = Counter(((gene, "glycerol") in sick, row["verdict"]) for gene, row in found.items())
    assert calls[True, "moderate"] > 48
    assert calls[False, "moderate"] == 0
    assert calls[False, "none"] > 9 * calls[False, "weak"]


def test_a_mutant_that_fills_a_column_keeps_its_defect(tmp_path):
    wells = [
        (1, f"{row}{column}", "WT" if row in "AH" else f"m{column}") for row in "ABCDEFGH" for column in range(1, 13)
    ]
    fitness = {("m5", "glycerol"): PLANTED["moderate"]["glycerol"]}
    curves = growth_curves(OutputTable(("plate", "well", "gene"), wells), fitness, np.random.default_rng(0))
    found = verdicts(thinned(curves), tmp_path / "curves.tsv")
    assert [gene for gene, row in found.items() if row["confirmed"] == "yes"] == ["m5"]


@pytest.mark.parametrize(("dead", "verdict"), [(1, "none"), (2, "inconclusive"), (4, "inconclusive"), (5, "severe")])
def test_replicates_that_disagree(plate, tmp_path, dead, verdict):
    own = [row for row in plate.rows if (row[1], row[3]) == ("glycerol", "m0")][:dead]
    rows = [[*row[:4], *[0.09] * len(row[4:])] if row in own else row for row in plate.rows]
    assert verdicts(OutputTable(plate.header, rows), tmp_path / "curves.tsv")["m0"]["verdict"] == verdict


def test_every_shape_of_file_gives_the_same_verdicts(plate, plates, tmp_path):
    expected, hours = verdicts(plate, tmp_path / "wide.csv"), list(map(int, plate.header[4:]))
    assert expected["m3"]["verdict"] == "severe"
    long = [
        (*row[:4], 3600 * hour, density) for row in plate.rows for hour, density in zip(hours, row[4:], strict=True)
    ]
    header = ("Plate", "Medium", "Well", "Strain", "Time [s]", "OD600")
    assert verdicts(OutputTable(header, long[::-1]), tmp_path / "long.tsv") == {
        gene: pytest.approx(row, abs=1e-8) for gene, row in expected.items()
    }

    book = openpyxl.Workbook()
    book.active.append(["medium", "Time", "Temp. [°C]", *(row[2] for row in plate.rows[:96])])
    for medium, rows in (("YPG", plate.rows[:96]), ("YPD", plate.rows[96:])):
        for at, hour in enumerate(hours):
            book.active.append([medium, np.timedelta64(hour, "h").item(), 30, *(row[4 + at] for row in rows)])
    book.save(tmp_path / "reader.xlsx")
    plates(1).write(tmp_path / "plates.tsv")
    found = growth_assay(tmp_path / "reader.xlsx", tmp_path / "plates.tsv").tables["verdicts"].records()
    assert found == list(expected.values())


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda rows: rows[:96], "no well has the medium glucose"),
        (lambda rows: [*rows, [*rows[1][:4], 9, *rows[1][5:]]], "line 194: the well A2 has two densities"),
        (lambda rows: [[*rows[0][:4], "OVER", *rows[0][5:]], *rows[1:]], "line 2: the density 'OVER' is not a number"),
        (lambda rows: [[*rows[0][:4], -0.01, *rows[0][5:]], *rows[1:]], "do not subtract the blank"),
        (lambda rows: [rows[0][:8], *rows[1:]], "has 4 readings"),
        (lambda rows: [[1, "ethanol", *rows[0][2:]], *rows[1:]], "line 2: the medium 'ethanol'"),
        (lambda rows: [[*rows[0][:2], "Z99", *rows[0][3:]], *rows[1:]], "line 2: 'Z99' is not a well"),
        (lambda rows: [*rows, [2, *rows[1][1:]]], "the plate '2' in glycerol has no wild type"),
        (lambda rows: [[*row[:4], *[0.1] * 43] for row in rows], "most wild-type wells of the plate '1'"),
    ],
)
def test_bad_curves_are_refused(plate, tmp_path, change, message):
    with pytest.raises(InputError, match=message):
        verdicts(OutputTable(plate.header, change(plate.rows)), tmp_path / "curves.tsv")
