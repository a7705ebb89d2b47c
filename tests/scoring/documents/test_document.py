from xml.etree import ElementTree

import numpy as np
import pytest

from scoring.documents.document import Document, read_contents, replacing
from scoring.documents.page import body
from scoring.errors import InputError

ODD = "\"'><i>{{ 1 }}&"


def files_in(folder):
    return {path.relative_to(folder).as_posix() for path in folder.rglob("*.*")}


def test_one_document_becomes_loose_files_or_a_page(tmp_path):
    document = Document()
    document.note("Two rows.")
    document.table("t", "T", ["gene", "n"], [["=A", np.int64(1)], ["B", np.nan]])
    with document.figure("f", "F", "Empty axes.", 1) as figure:
        figure.subplots()
    document.write(tmp_path / "loose")
    with replacing(tmp_path / "page") as draft:
        document.write_page(draft, "Title")
    assert files_in(tmp_path / "loose") == {"t.tsv", "f.svg", "f.pdf", "notes.txt"}
    assert (tmp_path / "loose" / "notes.txt").read_text() == "Two rows.\n"
    paged = {"tables/t.tsv", "figures/f.svg", "figures/f.pdf", "index.html", "contents.json"}
    assert files_in(tmp_path / "page") == set(read_contents(tmp_path / "page")["files"]) == paged
    for name in ("loose/t.tsv", "page/tables/t.tsv"):
        assert (tmp_path / name).read_text() == "gene\tn\n'=A\t1\nB\t\n"


def test_a_page_shows_every_text_as_it_is_and_rounds_numbers():
    rows = [[ODD, 1234, 1234.5, 0.00012, None]]
    blocks = [
        {"kind": "section", "title": ODD},
        {"kind": "note", "text": ODD},
        {"kind": "table", "name": ODD, "title": ODD, "header": [ODD], "texts": [], "rows": rows, "count": 1500},
    ]
    html = body({"title": "", "blocks": blocks, "files": []}, "/{}".format, lambda name: [("CSV", name)])
    page = ElementTree.fromstring(f"<main>{html}</main>")
    assert [cell.text for cell in page.iter("td")] == [ODD, "1,234", "1,234.500", "1.2e-04", "–"]
    assert [link.get("href") for link in page.iter("a")] == ["#part-1", f"/tables/{ODD}.tsv", ODD]
    texts = [page.findtext(f".//{tag}") for tag in ("a", "h2", "p", "summary", "th")]
    assert texts == [ODD, f"1. {ODD}", ODD, f"Table: {ODD} (1,500 rows)", ODD]
    assert "the file has all 1,500" in html


def test_a_page_replaces_its_predecessor_but_nothing_else(tmp_path):
    out = tmp_path / "out"
    for name in ("old", "new"):
        document = Document()
        document.table(name, name, ["n"], [[1]])
        with replacing(out) as draft:
            document.write_page(draft, name)
    assert [path.name for path in (out / "tables").iterdir()] == ["new.tsv"]
    with pytest.raises(ZeroDivisionError), replacing(out):
        1 / 0  # noqa: B018
    (out / "notes.txt").write_text("mine")
    with pytest.raises(InputError, match=r"holds notes\.txt"), replacing(out):
        pass
    assert read_contents(out)["title"] == "new"
    assert list(tmp_path.iterdir()) == [out]
