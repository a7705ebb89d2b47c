import gzip
import re

import pytest

from scoring.formats.account import Account, RowFate
from scoring.formats.annotations import read_annotations
from tests.scoring.formats import samples


def gaf_row(id_="S1", qualifier="enables", term="GO:1", evidence="IDA", name="a name", columns=17, database="SGD"):
    cells = [database, id_, "ABC1", qualifier, term, "PMID:1", evidence, "", "F", name, "Y1|Y2", "gene", "taxon:1"]
    return "\t".join([*cells, "20110101", "SGD", "", ""][:columns]) + "\n"


@pytest.fixture
def read(tmp_path):
    def read_text(content):
        path = tmp_path / "annotations"
        path.write_bytes(content.encode("latin-1"))
        account = Account("annotations", path)
        return read_annotations(path, account), account

    return read_text


def test_flaws_in_unused_columns_cost_no_row(read):
    rows = [gaf_row(columns=15), "!gaf-version: 9.9\n", gaf_row(columns=16, name='"open'), gaf_row(name="café")]
    found, account = read("".join(rows))
    assert [(row.line, row.id, row.term, row.synonyms) for row in found] == [
        (n, "S1", "GO:1", "Y1|Y2") for n in (1, 3, 4)
    ]
    assert not account.tallies


@pytest.mark.parametrize(
    ("qualifier", "negated"),
    [("NOT", True), ("NOT|contributes_to", True), ("not|", True), ("ENABLES", False), ("", False)],
)
def test_qualifiers(read, qualifier, negated):
    assert read(gaf_row(qualifier=qualifier))[0][0].negated is negated


def test_a_doubled_prefix_is_the_same_id(read):
    found, _ = read(gaf_row("MGI:MGI:106211", database="MGI") + gaf_row("MGI:106211", database="MGI"))
    assert {row.id for row in found} == {"MGI:106211"}


def test_broken_rows_are_counted_with_their_lines(read):
    found, account = read(
        gaf_row() + gaf_row(id_="") + "x\t" + gaf_row() + gaf_row().rstrip("\n") + gaf_row() + "SGD\tS1\n"
    )
    assert len(found) == 1
    lines = {reason: tally.examples[0][0] for (_, reason), tally in account.tallies.items()}
    assert lines == {"no gene id": 2, "no term id in column 5": 3, "two rows run together": 4, "too few columns": 5}


def test_a_plain_table_with_a_title_and_evidence(read):
    found, _ = read("My annotations\ngene;term;evidence\n\na;GO:1;ida\nb;GO:2;\n")
    assert [(row.id, row.term, row.evidence) for row in found] == [("a", "GO:1", "IDA"), ("b", "GO:2", "")]


def test_every_row_of_the_real_samples_is_read_or_counted(shared_data):
    for path in (shared_data / "formats").glob("g[ap]*"):
        account = Account("annotations", path)
        found = read_annotations(path, account)
        rows = [line for line in gzip.decompress(path.read_bytes()).splitlines() if line.strip() and line[:1] != b"!"]
        assert len(found) + account.rows(*RowFate) == len(rows), path
        assert sum(row.has_known_evidence for row in found) > 0.8 * len(rows), path


@pytest.mark.parametrize("version", ["1.1", "1.2", "2.0"])
def test_gpad_says_what_gaf_says(read, version):
    expected = [(id_, term, code, "NOT" in qualifiers) for _, id_, qualifiers, term, code, _ in samples.ROWS]
    assert [row[1:5] for row in read(samples.gpad(version))[0]] == expected
    assert [row[1:5] for row in read(samples.gaf())[0]] == expected


@pytest.mark.parametrize(
    ("eco", "properties", "code"),
    [
        *((f"ECO:{number:07}", "", "IEA") for number in (7669, 501, 256, 265, 322, 323, 363)),
        ("eco:0000307", "", "ND"),
        ("ECO:9999999", "id=1|go_evidence=IPI", "IPI"),
        ("ECO:9999999", "", "ECO:9999999"),
    ],
)
def test_eco_ids(read, eco, properties, code):
    (row,), _ = read(f"DB:1\t\tRO:1\tGO:1\tR:1\t{eco}\t\t\t\t\t\t{properties}\n")
    assert (row.evidence, row.has_known_evidence) == (code, ":" not in code)


def test_broken_gpad_rows_are_counted(read):
    good = samples.gpad("1.1").splitlines()[1] + "\n"
    found, account = read(good + good.replace("S1", "") + good.strip("\n") + good + "x\t" + good + "SGD\tS1\n" + good)
    assert ([row.line for row in found], account.rows(RowFate.BROKEN)) == ([1, 6], 4)


@pytest.mark.parametrize("evidence", ["", "-", "XYZ"])
def test_a_blank_or_unknown_code_is_not_known_evidence(read, evidence):
    assert not read(gaf_row(evidence=evidence))[0][0].has_known_evidence


@pytest.mark.parametrize(
    "content",
    [
        "IDA\tGO:1\tIMP\nMGI:2\tGO:2\tIEA\tNOT\n",
        "term,gene,qualifier,evidence\nGO:1,IDA,,IMP\nGO:2,MGI:2,NOT|enables,ECO:0000501\n",
        "IMP;GO:1;IDA\nIEA;GO:2;MGI:2;not\n",
        "IDA\ta name\tGO:1\tIMP\nMGI:2\tnot known\tGO:2\tIEA\tNOT\n",
    ],
)
def test_a_tables_columns_are_told_by_their_content(read, content):
    assert [row[1:5] for row in read(content)[0]] == [("IDA", "GO:1", "IMP", False), ("MGI:2", "GO:2", "IEA", True)]


def test_real_gpad_has_the_evidence_that_it_states_itself(shared_data):
    path = shared_data / "formats/gpad1.1_goa_yeast.gpa.gz"
    stated = re.findall(r"go_evidence=(\w+)", gzip.decompress(path.read_bytes()).decode())
    assert [row.evidence for row in read_annotations(path, Account("annotations", path))] == stated
