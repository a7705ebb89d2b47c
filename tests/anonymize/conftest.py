import pytest
import tomli_w

from anonymize.config import read_config
from anonymize.designs.build import build


def obo(**terms):
    """T2="is_a: T:1" defines T:2."""
    return "".join(f"[Term]\nid: T:{id_[1:]}\nnamespace: biological_process\n{lines}\n" for id_, lines in terms.items())


def gaf(*rows):
    """Each row is "id term", then optionally evidence, symbol and synonyms."""
    lines = []
    for row in rows:
        id_, term, evidence, symbol, synonyms = [
            *row.split(),
            *["IDA", row.split()[0].lower(), ""][len(row.split()) - 2 :],
        ]
        qualifier = "NOT" if term.startswith("-") else ""
        lines.append(
            f"DB\t{id_}\t{symbol}\t{qualifier}\t{term.lstrip('-')}\tR:1\t{evidence}\t\tP\t\t{synonyms}\tgene\t\t\t\n"
        )
    return "".join(lines)


class Workshop:
    """Builds tiny challenges, with nothing held out unless a test says so."""

    obo, gaf = staticmethod(obo), staticmethod(gaf)

    def __init__(self, folder):
        self.folder = folder
        self.file("o.obo", obo(T1="", T2="is_a: T:1", T3="is_a: T:1", T4="is_a: T:2"))
        self.file("a.gaf", gaf("A T:2", "B T:3", "C T:4", "D T:1"))

    def file(self, name, content):
        (self.folder / name).write_text(content)
        return name

    def data(self, kind, content, **settings):
        return [{"name": "d", "kind": kind, "file": self.file("d.tsv", content), **settings}]

    def build(self, out="out", **settings):
        defaults = {"title": "Tiny", "ontology": "o.obo", "annotations": {"file": "a.gaf"}}
        defaults |= {"split": {"held_out": 0, "seed": 1}, "terms": {"bins": [1, 100]}}
        self.file("challenge.toml", tomli_w.dumps(defaults | settings))
        self.built = build(read_config(self.folder / "challenge.toml"), self.folder / out)
        return self.built

    def rows(self, name):
        """A table of the last build, with real ids in place of aliases."""
        ids = dict(zip(self.built.release.genes.names, self.built.gene_ids, strict=True))
        lines = (self.built.path / name).read_text().splitlines()[1:]
        return sorted(" ".join(ids.get(cell, cell) for cell in line.split("\t")).strip() for line in lines)

    def totals(self, title):
        account = next(account for account in self.built.manifest["accounts"] if account["title"] == title)
        return {outcome: rows for outcome, rows in account["totals"] if rows}


@pytest.fixture
def shop(tmp_path):
    return Workshop(tmp_path)
