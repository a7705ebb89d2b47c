import pytest

from scoring.errors import InputError
from scoring.formats.ontologies.obo import write_obo
from scoring.formats.ontologies.read import read_ontology

AWKWARD = """! a comment before the header
format-version: 1.0
default-namespace: biological_process
import: /no/such/file.obo

[Term]
id: GO:1
name: root {braces} and \\! a mark ! a comment
def: "never closed [
is_obsolete: false

[Term]
id: GO:2
name: child
alt_id: GO:20
is_a: GO:1 {is_inferred="true"} ! root
is_a: GO:404
relationship: has_part GO:3
relationship: part_of GO:9

[Term]
id: GO:3
name: in a cycle
is_a: GO:4
relationship: regulates GO:1

[Term]
id: GO:4
name: in the same cycle
relationship: part_of GO:3
relationship: part_of GO:20

[Term]
id: GO:5
is_obsolete: true
replaced_by: GO:6

[Term]
id: GO:6
is_obsolete: true
replaced_by: GO:1
replaced_by: GO:9

[Term]
id: GO:7
is_obsolete: true

[Term]
id: GO:9
name: another branch
namespace: cellular_component

[Typedef]
id: regulates
is_a: GO:1
"""


def parse(tmp_path, content):
    (tmp_path / "o.obo").write_text(content)
    return read_ontology(tmp_path / "o.obo")


@pytest.fixture
def ontology(tmp_path):
    return parse(tmp_path, AWKWARD)


def test_only_is_a_and_part_of_within_a_branch_propagate(ontology):
    above = {
        term.id: sorted(ontology.terms[at].id for at in ontology.below(range(len(ontology)))[[row]].indices)
        for row, term in enumerate(ontology.terms)
    }
    cycle = ["GO:1", "GO:2", "GO:3", "GO:4"]
    assert above == {"GO:1": ["GO:1"], "GO:2": ["GO:1", "GO:2"], "GO:3": cycle, "GO:4": cycle, "GO:9": ["GO:9"]}


def test_names_and_branches(ontology):
    assert ontology.terms[0].name == "root {braces} and ! a mark"
    assert [term.branch for term in ontology.terms] == ["BP"] * 4 + ["CC"]


@pytest.mark.parametrize(
    ("id_", "current"),
    [("GO:20", ["GO:2"]), ("GO:5", ["GO:1", "GO:9"]), ("GO:7", []), ("GO:404", []), ("go:2", ["GO:2"])],
)
def test_old_ids_lead_to_current_terms(ontology, id_, current):
    assert [ontology.terms[at].id for at in ontology.current(id_)] == current


def test_what_is_written_reads_back(ontology, tmp_path):
    write_obo(tmp_path / "again.obo", ontology)
    again = read_ontology(tmp_path / "again.obo")
    assert (again.terms, again.successors) == (ontology.terms, ontology.successors)


def test_an_ontology_without_terms_is_refused(tmp_path):
    with pytest.raises(InputError, match="no current term"):
        parse(tmp_path, "format-version: 1.2\n")


def test_a_syntax_error_names_the_line_of_the_original(tmp_path):
    with pytest.raises(InputError, match="line 6: this is not valid OBO"):
        parse(tmp_path, "format-version: 1.2\n\n[Term]\nid: GO:1\ncomment: x\nis_obsolete: perhaps\n")


def test_real_samples_open(shared_data):
    for path in (shared_data / "formats").glob("obo[1_]*"):
        assert len(read_ontology(path)) > 5, path
