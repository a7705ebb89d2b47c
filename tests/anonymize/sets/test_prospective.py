import pytest

from scoring.errors import InputError


def later(shop, *rows, **settings):
    return [{"name": "later", "file": shop.file("later.gaf", shop.gaf(*rows)), **settings}]


def test_gained_pairs_are_positive_and_known_ones_are_left_out(shop):
    built = shop.build(prospective=later(shop, "A T:4 IMP", "A T:4 IGI", "B T:3", "D T:3 IEA", "Z T:3"))
    assert shop.rows("private/sets/later.tsv") == ["A T:1 left-out", "A T:2 left-out", "A T:4 positive IGI|IMP"]
    assert [built.gene_ids[gene] for gene in built.sets["later"].genes] == ["A"]
    assert not built.sets["later"].blind


def test_rewiring_the_ontology_gains_nothing(shop):
    rewired = shop.file("later.obo", shop.obo(T1="", T2="is_a: T:1", T3="is_a: T:2", T4="is_a: T:1"))
    shop.build(prospective=later(shop, "B T:3", "B T:4", "C T:2", ontology=rewired))
    assert shop.rows("private/sets/later.tsv") == [*(f"B T:{n} left-out" for n in (1, 2, 3)), "B T:4 positive IDA"]


def test_a_merged_term_gains_nothing(shop):
    merged = shop.file("later.obo", shop.obo(T1="", T2="is_a: T:1\nalt_id: T:4", T3="is_a: T:1"))
    shop.build(prospective=later(shop, "D T:4", ontology=merged))
    assert shop.rows("private/sets/later.tsv") == ["D T:1 left-out", "D T:2 positive IDA"]


def test_a_baseline_counts_as_known_and_makes_the_set_blind(shop):
    baseline = shop.file("baseline.gaf", shop.gaf("D T:2"))
    built = shop.build(prospective=later(shop, "D T:4", baseline=baseline))
    assert shop.rows("private/sets/later.tsv") == ["D T:1 left-out", "D T:2 left-out", "D T:4 positive IDA"]
    assert built.sets["later"].blind


def test_a_snapshot_may_have_its_own_evidence_rule(shop):
    shop.build(prospective=later(shop, "D T:2 ISS", "D T:3 IMP", evidence="experimental"))
    assert shop.rows("private/sets/later.tsv") == ["D T:1 left-out", "D T:3 positive IMP"]


def test_a_snapshot_with_nothing_new_is_refused(shop):
    with pytest.raises(InputError, match="no gene gained"):
        shop.build(prospective=later(shop, "A T:2"))
