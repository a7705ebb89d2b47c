import numpy as np

from anonymize.simulate.assays import growth_curves
from scoring.formats.account import Account
from scoring.formats.standards import read_outcomes
from scoring.formats.tables import OutputTable
from scoring.studies.assays.growth import growth_assay


def test_only_genes_with_a_result_count_as_tested(tmp_path):
    (tmp_path / "petite.tsv").write_text(
        "gene\tverdict\tconfirmed\treplicates\n"
        "up\tconfirmed\tyes\t6\nsame\tnot confirmed\tno\t6\nblank\tinconclusive\tno\t0\nalone\tinconclusive\tno\t1\n"
        "again\tnot confirmed\tno\t6\nagain\tinconclusive\tno\t0\nby-hand\tinconclusive\tyes\t2\n"
    )
    found = read_outcomes(Account("", tmp_path / "petite.tsv"))
    assert found == {"up": True, "same": False, "again": False, "by-hand": True}


def test_blank_curves_in_either_medium_leave_a_gene_untested(plates, tmp_path):
    header, rows = growth_curves(plates(1), {}, np.random.default_rng(0))
    blank = {("glycerol", "m0"), ("glucose", "m1"), ("glycerol", "m2"), ("glucose", "m2")}
    rows = [[*row[:4], *[""] * len(row[4:])] if (row[1], row[3]) in blank else row for row in rows]
    OutputTable(header, rows).write(tmp_path / "curves.csv")
    growth_assay(tmp_path / "curves.csv").tables["verdicts"].write(tmp_path / "verdicts.tsv")
    assert set(read_outcomes(Account("", tmp_path / "verdicts.tsv"))) == {f"m{number}" for number in range(3, 12)}
