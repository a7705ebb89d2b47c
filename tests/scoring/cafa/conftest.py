import csv
import random

import pytest
from click.testing import CliRunner

from funcarena.cli.cafa import cafa


class Case:
    """A folder of inputs, on which the command runs in this process."""

    def __init__(self, folder):
        self.folder = folder
        (folder / "pred").mkdir()
        self.ontology({1: [], 2: [1], 3: [1], 4: [2], 5: [1]})
        self.write("truth", "A T:4", "B T:3")

    def ontology(self, parents):
        stanzas = (
            f"[Term]\nid: T:{term}\nname: x\nnamespace: a\n" + "".join(f"is_a: T:{parent}\n" for parent in own)
            for term, own in parents.items()
        )
        (self.folder / "o.obo").write_text("\n".join(stanzas))

    def write(self, name, *rows):
        (self.folder / name).parent.mkdir(exist_ok=True)
        (self.folder / name).write_text("".join(row.replace(" ", "\t") + "\n" for row in rows))
        return self.folder / name

    def run(self, *options, table="all"):
        arguments = [*(self.folder / name for name in ("o.obo", "pred", "truth")), "-out_dir", self.folder / "out"]
        CliRunner().invoke(cafa, list(map(str, [*arguments, *options])), catch_exceptions=False)
        return self.table(table)

    def table(self, name, folder="out"):
        with (self.folder / folder / f"evaluation_{name}.tsv").open() as file:
            return list(csv.DictReader(file, delimiter="\t"))

    def randomize(self, seed, genes=40):
        """Two namespaces, both kinds of edge, merged and retired ids, repeated pairs and strangers."""
        draw = random.Random(seed)
        stanzas, ids, self.parents = [], ["X:404", "X:retired"], {}
        for space in "ab":
            for number in range(draw.randint(5, 30)):
                id_ = f"{space.upper()}:{number:02}"
                above = [f"{space.upper()}:{other:02}" for other in range(number)]
                self.parents[id_] = draw.sample(above, min(len(above), draw.choice([0, 1, 1, 1, 2, 3])))
                lines = [f"{draw.choice(['is_a:', 'relationship: part_of'])} {other}" for other in self.parents[id_]]
                lines += ["relationship: part_of A:00"] * (space == "b" and draw.random() < 0.2)
                lines += ["relationship: regulates A:01"] * (draw.random() < 0.2)
                if draw.random() < 0.2:
                    lines.append(f"alt_id: OLD{id_}")
                    ids.append(f"OLD{id_}")
                stanzas.append(f"[Term]\nid: {id_}\nname: x\nnamespace: {space}\n" + "".join(f"{x}\n" for x in lines))
        stanzas.append("[Term]\nid: X:retired\nname: x\nnamespace: a\nis_obsolete: true\nreplaced_by: A:01\n")
        (self.folder / "o.obo").write_text("format-version: 1.2\n\n" + "\n".join(stanzas))
        ids += self.parents

        def pairs(count, among):
            return [f"G{draw.randrange(among)} {draw.choice(ids)}" for _ in range(count)]

        self.write("truth", *pairs(3 * genes, genes))
        self.write("known", *pairs(genes, genes))
        self.write("toi", *draw.sample(list(self.parents), 2 * len(self.parents) // 3))
        self.write("ia", *(f"{id_} {draw.choice([0, draw.uniform(0, 9), draw.random()])}" for id_ in self.parents))
        for name in ("pred/one.tsv", "pred/team/two.txt"):
            # Never on a threshold, where cafaeval's drift would decide.
            scores = (
                draw.choice([0, 1, *(f"{draw.randrange(1000) / 1000:.3f}5" for _ in range(9))]) for _ in range(9**9)
            )
            self.write(name, *(f"{pair} {next(scores)}" for pair in pairs(8 * genes, genes + 5)))


@pytest.fixture
def case(tmp_path, monkeypatch):
    monkeypatch.setenv("FUNCARENA_HOME", str(tmp_path / "home"))
    return Case(tmp_path)
