"""Lines that add nothing are refused past one limit, in every reader, and change no value below it."""

import tracemalloc

import numpy as np
import pandas as pd
import pytest

from scoring.core.axis import Axis
from scoring.errors import InputError
from scoring.formats import text
from scoring.formats.ontologies.read import read_ontology
from scoring.formats.ontologies.stanzas.read import read_stanzas
from scoring.formats.predictions.cafa import CafaPolicy, read_cafa
from scoring.formats.predictions.read import read_predictions
from scoring.measures.per_gene.hosted import RULES

GENES, TERMS = Axis([f"G{at}" for at in range(300)]), Axis(["GO:1", "GO:2"])
SCORES = np.arange(600).reshape(300, 2) / 1000
PAIRS = [f"G{gene}\tGO:{term + 1}\t{score}\n" for (gene, term), score in np.ndenumerate(SCORES)]
DENSE = ["gene\tGO:1\tGO:2\n", *(f"G{gene}\t{one}\t{two}\n" for gene, (one, two) in enumerate(SCORES))]
OBO = "[Term]\nid: GO:1\nnamespace: n\n[Term]\nid: GO:2\nnamespace: n\n"
UNREAD = ["\n", " \t \n", "\t\t\n", "#\n", "! note\n"]
CAFA = ["END\n", "MODEL 1\n", "G1\tText\t0.5\tit binds\n"]


@pytest.fixture
def path(tmp_path, monkeypatch):
    monkeypatch.setenv("FUNCARENA_MAX_FILLER_LINES", "100")
    monkeypatch.setattr(text, "BLOCK_BYTES", 1024)
    return tmp_path / "file"


def challenge_scores(path):
    return read_predictions(path, GENES, TERMS).dense()


def cafa_scores(path):
    path.with_name("obo").write_text(OBO)
    targets = {gene: at for at, gene in enumerate(GENES.names)}
    found = read_cafa(path, CafaPolicy(read_ontology(path.with_name("obo")), targets), RULES.map)
    scores = np.zeros_like(SCORES)
    np.add.at(scores, (found.targets, found.terms), found.values)
    return scores


def table_rows(path):
    return list(text.read_rows(path))


def settings_lines(path):
    return list(text.read_lines(path))


PAIR_FILLERS = [*UNREAD, *CAFA, PAIRS[0], "G0\tGO:2\tNA\n", "G0\tGO:9\t1\n", PAIRS[0] + "#\n" * 400]
STUFFED = [
    *((read, PAIRS[0], filler) for read in (challenge_scores, cafa_scores) for filler in PAIR_FILLERS),
    *((challenge_scores, "".join(DENSE[:2]), filler) for filler in (*UNREAD, DENSE[1], "G1\t\t\n")),
    (challenge_scores, "term\tG0\tG1\nGO:1\t0\t1\n", "GO:9\t0\t1\n"),
    *((read, "a\tb\n", filler) for read in (table_rows, settings_lines) for filler in (*UNREAD, "a\tb\n", '""\n')),
    *((read_stanzas, OBO, filler) for filler in (*UNREAD, "is_a: GO:1\n", OBO)),
]


@pytest.mark.parametrize(("read", "opening", "filler"), STUFFED, ids=lambda part: getattr(part, "__name__", part)[:16])
def test_filler_is_refused_before_the_file_ends(path, read, opening, filler):
    path.write_text(opening + filler * (20_000 // filler.count("\n")))
    with pytest.raises(InputError, match="over the limit of 100 lines that add nothing") as refusal:
        read(path)
    assert refusal.value.file == path
    assert 50 < refusal.value.line < 10_000


@pytest.mark.parametrize("filler", [*UNREAD, *CAFA])
@pytest.mark.parametrize(
    ("read", "rows"), [(challenge_scores, PAIRS), (challenge_scores, DENSE), (cafa_scores, PAIRS)], ids=range(3)
)
def test_each_row_pays_for_a_line_of_filler(path, read, rows, filler):
    path.write_text(filler.join(rows))
    assert np.array_equal(read(path), SCORES)


@pytest.mark.parametrize("read", [challenge_scores, cafa_scores])
def test_a_flaw_among_filler_keeps_its_line(path, read):
    path.write_text("#\n".join([*PAIRS[:400], "G0\tGO:1\t7\n", *PAIRS[400:]]))
    with pytest.raises(InputError, match=r"line 801: the score 7\.0 is outside"):
        read(path)


def test_the_limit_is_exact(path):
    path.write_text(PAIRS[1] + "#\n" * 101)
    assert challenge_scores(path)[0, 1] == 0.001
    path.write_text(PAIRS[1] + "#\n" * 102)
    with pytest.raises(InputError, match="line 103: over the limit"):
        challenge_scores(path)


def test_repeats_in_parquet_are_filler_too(path):
    pd.DataFrame({"gene": ["G0"] * 200, "term": "GO:1", "score": 0.5}).to_parquet(path)
    with pytest.raises(InputError, match="lines that add nothing"):
        challenge_scores(path)


def test_terms_outside_the_challenge_have_a_limit(path, monkeypatch):
    monkeypatch.setenv("FUNCARENA_MAX_TERMS", "50")
    path.write_text("".join(f"G0\tGO:{term}\t1\n" for term in range(54)))
    with pytest.raises(InputError, match="over the limit of 50 terms"):
        challenge_scores(path)


def test_repeats_of_a_narrow_row_are_not_widened_to_all_terms(tmp_path):
    (tmp_path / "file").write_text("gene\tGO:7\n" + "G0\t0.5\n" * 5000)
    tracemalloc.start()
    found = read_predictions(tmp_path / "file", Axis(["G0"]), Axis([f"GO:{term}" for term in range(5000)]))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert (found.listed, found.dense()[0, 7]) == (1, 0.5)
    assert peak < 50e6
