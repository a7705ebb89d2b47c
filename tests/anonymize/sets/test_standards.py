import pytest

from anonymize.config import AnnotationRules
from anonymize.laboratory import laboratory_order
from anonymize.sets.knowledge import Knowledge
from anonymize.sets.standards import derive_from_challenge, derive_from_files
from anonymize.sources.identifiers import GeneNames
from anonymize.sources.naming import table_names
from scoring.errors import InputError
from scoring.formats.ontologies.read import read_ontology
from scoring.methods.one_term import TermMethods
from scoring.studies.loop import study_findings, train

FIRST = "gene\tstatus\na\tknown\nb\tnegative\nD\tnegative\nstranger\tnegative\n"


def attach(shop, text, term="T:2"):
    return shop.build(standard=[{"name": "gold", "term": term, "file": shop.file("gold.tsv", text)}])


def test_a_standard_is_private_and_keyed_by_id(shop):
    built = attach(shop, FIRST)
    assert built.standards["gold"].term == "T:2"
    assert built.standards["gold"].standard.versions == [("known", {"A"}, {"B", "D"})]
    assert shop.totals("gold standard gold") == {"used": 3, "unmapped": 1}
    assert list(built.sets) == ["training"]
    assert not any(b"gold" in path.read_bytes() for path in built.release.path.rglob("*.*"))


def test_building_again_adds_tiers_and_changes_no_earlier_version(shop):
    shop.build()
    attach(shop, FIRST)
    grown = attach(shop, FIRST + "b\tassay\n").standards
    assert [version.name for version in grown["gold"].standard.versions] == ["known", "assay"]
    for text, term in ((FIRST, "T:2"), (FIRST + "c\tknown\nb\tassay\n", "T:2"), (FIRST + "b\tassay\n", "T:3")):
        with pytest.raises(InputError, match="changes the term or an earlier version"):
            attach(shop, text, term)
    assert shop.build().standards == grown


def test_an_unknown_term_leaves_no_build(shop):
    with pytest.raises(InputError, match="'T:9' is not a current term"):
        attach(shop, FIRST, "T:9")
    assert not (shop.folder / "out").exists()


def test_snapshots_become_tiers_with_the_negatives_of_the_earliest(shop):
    shop.file("o.obo", shop.obo(T1="", T2="is_a: T:1", T3="is_a: T:1", T4="is_a: T:2", T5="is_a: T:1"))
    old = ("A T:4", "B T:3", "C T:3", "D T:1", "E T:3 IEA", "R T:2", "R T:5")
    files = {"old": old, "same": old, "new": ("B T:2", "D T:4", "C -T:2", "E T:3")}
    snapshots = {name: shop.folder / shop.file(f"{name}.gaf", shop.gaf(*rows)) for name, rows in files.items()}
    ontology = read_ontology(shop.folder / "o.obo")
    standard, _ = derive_from_files(ontology, "T:2", snapshots, GeneNames(), AnnotationRules(), ["T:5"])
    assert standard.versions == [("old", {"A"}, {"B", "C"}), ("new", {"A", "B", "D"}, {"C"})]


@pytest.mark.parametrize(
    ("kind", "content", "methods"),
    [
        ("network", "A\tB\n", 2),
        ("properties", "A\tp\nB\tp\nC\tp\nD\tp\n", 2),
        ("matrix", "gene\tx\nA\t1\nB\t2\n", 4),
        ("matrix", "gene\tx\ty\nA\t1\t2\nB\t1\t2\nC\t1\t2\n", 4),
    ],
)
@pytest.mark.filterwarnings("error")
def test_a_study_runs_on_data_that_say_nothing(shop, kind, content, methods):
    built = shop.build(data=shop.data(kind, content))
    known = Knowledge.load(built)
    standard = derive_from_challenge(known, "T:2")
    trained = {"annotations": train(TermMethods(built.release), standard.versions[0], built.gene_ids)}
    tables = study_findings(standard, trained, laboratory_order(known, "T:2", 4, 1, ())).tables
    assert len(tables["versions"].rows) == methods
    assert all(0 < row["auprc"] <= 1 for row in tables["versions"].records())
    classes = {row["gene"]: row["class"] for row in tables["candidates"].records()}
    assert (classes["B"], classes["D"], len(tables["plates"].rows)) == ("known", "unknown", 96)


def test_the_mitochondrial_standard(shared_data):
    yeast = shared_data / "yeast"
    snapshots = {"2011": yeast / "sgd_2011-12-24.gaf.gz", "2017": yeast / "sgd_2017-01-14.gaf.gz"}
    ontology = read_ontology(shared_data / "go" / "go_2012-01-04.obo.gz")
    names = table_names(yeast / "SGD_features.tab.gz", "1,4,5,6")
    standard, _ = derive_from_files(ontology, "GO:0007005", snapshots, names, AnnotationRules())
    assert len(standard.tiers["2011"]) == 322
    assert len(standard.versions[1].positives) >= 389
