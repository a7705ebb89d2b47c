import gzip
import io

import fastobo
import networkx as nx
import numpy as np
import pronto
import pytest
from hypothesis import given, settings, strategies

from scoring.core.ontology import Ontology, Term
from scoring.core.sparse import indicator
from scoring.errors import InputError
from scoring.formats.ontologies.read import read_ontology
from tests.scoring.formats import samples


@pytest.fixture
def read(tmp_path):
    def read_text(content):
        (tmp_path / "ontology").write_bytes(gzip.compress(content.encode()))
        return read_ontology(tmp_path / "ontology")

    return read_text


@pytest.mark.parametrize("saved", [str, lambda text: "\ufeff" + text.replace("\n", "\r\n")])
@pytest.mark.parametrize("sample", [samples.obo, samples.obograph, samples.owl])
def test_every_format_gives_the_same_ontology(read, sample, saved):
    ontology = read(saved(sample()))
    assert ontology.terms == [
        Term("T:1", "root {a} & b!", "biological_process"),
        Term("T:2", "child", "biological_process", is_a=("T:1",)),
        Term("T:3", "piece", "biological_process", part_of=("T:2",)),
        Term("T:4", "place", "cellular_component"),
    ]
    assert ontology.successors == {"T:20": ("T:2",), "T:5": ("T:3",), "T:6": ()}


def test_json_may_be_one_line_longer_than_a_line_of_text(read, monkeypatch):
    monkeypatch.setenv("FUNCARENA_MAX_LINE_BYTES", "100")
    assert len(read(samples.obograph())) == 4


def test_stanzas_with_one_id_are_one_term(read):
    ontology = read("[Term]\nid: A:B:1\n[Term]\nid: T:2\nname: two\n[Term]\nid: T:2\nis_a: A:B:1\n")
    assert ontology.terms[1] == Term("T:2", "two", "terms", ("A:B:1",))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("[Term]\nid: T:1\n\n[Term]\nname: nameless\n", "line 4: a term has no id"),
        ("[Term]\nid: T:1\n\nid: T:2\n", "line 4: .*a second id"),
        ('{"graphs": [\n{"nodes": [}', "line 2: this is not valid JSON"),
        ('{"terms": []}', "not OBO-graph JSON"),
        (samples.owl()[:-30], r"line \d+: this is not valid XML"),
        ("<html><body>Not found</body></html>", "not OWL in RDF/XML"),
        ("@prefix owl: <x> .", "this syntax of OWL is not read"),
    ],
)
def test_refusals(read, content, message):
    with pytest.raises(InputError, match=message):
        read(content)


def test_owl_never_reads_another_file(read, tmp_path):
    (tmp_path / "other").write_text("private")
    content = samples.owl().replace("]>", f'<!ENTITY other SYSTEM "{tmp_path}/other">]>').replace("child", "&other;")
    with pytest.raises(InputError, match="not valid XML"):
        read(content)


def test_real_samples_have_the_terms_that_they_list(shared_data):
    folder = shared_data / "formats"
    for path in folder.glob("obo[1_]*"):
        stanzas = [part for part in gzip.decompress(path.read_bytes()).split(b"\n[") if part.startswith(b"Term]")]
        assert len(read_ontology(path)) == sum(b"\nis_obsolete: true" not in part for part in stanzas), path
    as_obo, as_json = (read_ontology(folder / name) for name in ("obo_nucleus.obo.gz", "obograph_nucleus.json.gz"))
    assert (as_json.terms, as_json.successors) == (as_obo.terms, as_obo.successors)
    assert read_ontology(folder / "obograph_alt_id_ont.json.gz").successors == {"GO:1": ("GO:2",)}
    assert read_ontology(folder / "obograph_obsolete.json.gz").successors["GO:4"] == ("GO:3",)
    assert {term.branch for term in read_ontology(folder / "obograph_goslim_generic.json.gz").terms} >= {
        "BP",
        "CC",
        "MF",
    }


def test_qualifiers_need_no_space_before_them(read):
    ontology = read('[Term]\nid: T:1\n[Term]\nid: T:2\nname: {x}\nis_a: T:1{a="b"}\nrelationship: part_of T:1{a="b"}\n')
    assert ontology.terms[1] == Term("T:2", "{x}", "terms", ("T:1",), ("T:1",))


def test_a_real_ontology_is_the_same_after_another_tool_converts_it(shared_data, tmp_path):
    source = shared_data / "formats/obo1.2_goslim_generic.obo.gz"
    expected = read_ontology(source)
    fastobo.dump_graph(fastobo.loads(gzip.decompress(source.read_bytes()).decode()), str(tmp_path / "json"))
    fastobo.dump_owl(fastobo.loads(gzip.decompress(source.read_bytes()).decode()), str(tmp_path / "owl"), format="rdf")
    for name in ("json", "owl"):
        converted = read_ontology(tmp_path / name)
        assert (converted.terms, converted.successors) == (expected.terms, expected.successors), name


def test_a_real_ontology_has_the_terms_and_links_that_pronto_finds(shared_data):
    source = shared_data / "formats/obo1.2_goslim_generic.obo.gz"
    theirs = pronto.Ontology(io.BytesIO(gzip.decompress(source.read_bytes())), 0, threads=1, encoding="utf-8")

    def as_term(term):
        links = term.superclasses(1, with_self=False), term.relationships.get(theirs.get_relationship("part_of"), ())
        inside = (tuple(sorted(one.id for one in some if one.namespace == term.namespace)) for some in links)
        return Term(term.id, term.name, term.namespace, *inside)

    assert set(read_ontology(source).terms) == {as_term(term) for term in theirs.terms() if not term.obsolete}


def test_the_cache_gives_back_the_whole_ontology(tmp_path):
    (tmp_path / "o.obo").write_text(samples.obo())
    parsed, kept = (read_ontology(tmp_path / "o.obo", tmp_path / "cache") for _ in range(2))
    assert len(list((tmp_path / "cache").iterdir())) == 1
    assert (kept.terms, kept.successors, kept.merged) == (parsed.terms, parsed.successors, {"T:20": "T:2"})


@settings(max_examples=40, derandomize=True, deadline=None)
@given(strategies.lists(strategies.tuples(*[strategies.integers(0, 7)] * 2), max_size=14))
def test_propagation_up_and_down_reaches_what_networkx_does(links):
    ontology = Ontology.of(
        Term(str(term), "", "a", tuple(str(parent) for child, parent in links if child == term)) for term in range(8)
    )
    graph = nx.empty_graph(8, nx.DiGraph)
    graph.add_edges_from(links)
    expected = np.array([[nx.has_path(graph, low, high) for high in range(8)] for low in range(8)])
    assert (ontology.propagate(indicator(enumerate(range(8)), (8, 8))).toarray() == expected).all()
    assert (ontology.below([5, 2]).toarray() == expected[:, [5, 2]]).all()
