import datetime

import pytest

from scoring.errors import InputError
from tests.scoring.formats import samples


def contents(built):
    """The release and the truth. The table of names has GAF's symbols, which GPAD lacks."""
    files = [*built.release.path.iterdir(), *built.private.glob("sets/*"), built.private / "annotations.tsv"]
    return {str(path.relative_to(built.path)): path.read_text() for path in files}


def test_every_format_builds_the_same_challenge(shop):
    sources = [
        (samples.obo(), samples.gaf()),
        (samples.obograph(), samples.gpad("1.1")),
        (samples.owl(), samples.gpad("2.0")),
    ]
    builds = []
    for ontology, annotations in sources:
        shop.file("o.obo", ontology)
        shop.file("a.gaf", annotations)
        builds.append(contents(shop.build(f"out{len(builds)}")))
    assert builds[0] == builds[1] == builds[2]
    assert shop.rows("release/annotations.tsv") == ["MGI:7 T:2", "P1 T:3", "S1 T:3", "S2 T:4"]
    assert shop.totals("annotations") == {"used": 4, "filtered": 3}


def test_gpad_cannot_be_read_by_symbol(shop):
    with pytest.raises(InputError, match="GPAD has no symbols"):
        shop.build(annotations={"file": shop.file("a.gpad", samples.gpad("2.0")), "gene": "symbol"})


def test_a_name_that_became_a_date_is_reported_and_not_guessed(shop):
    shop.file("a.gaf", shop.gaf("A T:2 IDA OCT1", "B T:3", "C T:3"))
    rows = [["gene", "t1"], [datetime.date(2024, 10, 1), 9], ["1-Oct", 9], ["B", 0.5], ["C", "−2"]]
    (shop.folder / "d.xlsx").write_bytes(samples.workbook(rows))
    built = shop.build(data=[{"name": "d", "kind": "matrix", "file": "d.xlsx"}])
    assert shop.rows("release/data/d.tsv") == ["B 0.5", "C -2.0"]
    detail = built.manifest["accounts"][-1]["details"][-1]
    assert (detail["reason"], detail["rows"]) == ("a spreadsheet has turned this name into a date", 2)
