import pytest

from scoring.errors import InputError

TABLE = "A\tYA\tsyn|both\nB\tYB\tYA|both\nC\tYC\tCase\nD\tYD\tcASE\nE\tYE\t21\nF\tYF\t\n"


@pytest.fixture
def identifiers(shop):
    return {"file": shop.file("ids.tsv", TABLE), "columns": [1, 2, 3]}


def test_evidence_is_filtered_and_the_rest_propagates(shop):
    rows = ("A T:4", "A T:4 IMP", "B T:3 IEA", "C -T:3", "D T:3 XYZ", "E T:404", "F T:3")
    shop.file("a.gaf", shop.gaf(*rows))
    built = shop.build()
    assert shop.rows("release/labels.tsv") == ["A T:1", "A T:2", "A T:4", "F T:1", "F T:3"]
    assert sorted(built.gene_ids) == list("ABCDEF")
    assert shop.totals("annotations") == {"used": 2, "merged": 1, "filtered": 3, "unmapped": 1}
    assert "B T:3 IEA" in shop.rows("private/annotations.tsv")


def test_experimental_evidence_only(shop):
    shop.file("a.gaf", shop.gaf("A T:3 IMP", "B T:3 ISS"))
    shop.build(annotations={"file": "a.gaf", "evidence": "experimental"})
    assert shop.rows("release/annotations.tsv") == ["A T:3"]


def test_products_merge_under_their_symbol_as_written(shop):
    shop.file("a.gaf", shop.gaf("P1 T:2 IDA abc", "P2 T:3 IDA abc", "P3 T:3 IDA ABC"))
    shop.build(annotations={"file": "a.gaf", "gene": "symbol"})
    assert shop.rows("release/annotations.tsv") == ["ABC T:3", "abc T:2", "abc T:3"]


def test_terms_are_chosen_and_binned_by_their_training_genes(shop):
    shop.build(terms={"bins": [1, 2, 4]})
    assert shop.rows("release/terms.tsv") == ["T:2 T:2 BP 2-3 2", "T:3 T:3 BP 1-1 1", "T:4 T:4 BP 1-1 1"]


def test_names_follow_column_order_and_are_never_guessed(shop, identifiers):
    content = "YA\tp1\nsyn\tp2\nye\tp3\nCase\tp4\nboth\tp5\ncase\tp6\n1-Oct\tp7\nA\tp1\n"
    built = shop.build(identifiers=identifiers, data=shop.data("properties", content, keep_names=True))
    assert shop.rows("release/data/d.tsv") == ["A p1", "A p2", "C p4", "E p3"]
    assert shop.totals("data set d") == {"used": 4, "merged": 1, "ambiguous": 2, "unmapped": 1}
    assert sorted(built.gene_ids) == list("ABCDE")


def test_a_file_of_known_ids_is_read_by_id_alone(shop, identifiers):
    shop.file("a.gaf", shop.gaf("A T:2 IDA YB", "B T:3", "C T:3", "21 T:4 IDA YF"))
    shop.build(identifiers=identifiers)
    assert shop.rows("release/annotations.tsv") == ["21 T:4", "A T:2", "B T:3", "C T:3"]


def test_a_file_in_another_id_system_is_read_by_its_earliest_names(shop, identifiers):
    shop.file("a.gaf", shop.gaf("U1 T:2 IDA syn YB", "U2 T:3 IDA YC", "U3 T:3 IDA x YD|YE"))
    shop.build(identifiers=identifiers)
    assert shop.rows("release/annotations.tsv") == ["B T:2", "C T:3"]
    assert shop.totals("annotations") == {"used": 2, "ambiguous": 1}


def test_edges_merge_by_the_larger_weight(shop):
    shop.build(data=shop.data("network", "A B 0.2\nB a 0.7\nC C 1\n"))
    assert shop.rows("release/data/d.tsv") in (["A B 0.7"], ["B A 0.7"])
    assert shop.totals("data set d") == {"used": 1, "merged": 1, "filtered": 1}


def test_matrix_rows_merge_by_their_mean_and_empty_columns_go(shop):
    shop.build(data=shop.data("matrix", "gene,t10,empty,t2\nA,1,,5\na,2,,\nB,,,\n", keep_names=True))
    assert (shop.built.release.path / "data/d.tsv").read_text().startswith("gene\tt2\tt10\n")
    assert shop.rows("release/data/d.tsv") == ["A 5.0 1.5"]


def test_a_file_of_which_under_half_maps_is_refused(shop):
    with pytest.raises(InputError, match=r"d.tsv, line 2: only 1 of 3 rows .* no gene has this name, as in 'X'"):
        shop.build(data=shop.data("properties", "A\tp\nX\tp\nY\tp\n"))
