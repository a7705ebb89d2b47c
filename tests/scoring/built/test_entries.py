import shutil
from dataclasses import asdict

import numpy as np
import pandas as pd
import pytest
from scipy import sparse

from scoring.built.entries import entry_from_memory, load_stored_entry, read_entry, store_entry
from scoring.built.release import Release
from scoring.errors import InputError
from scoring.formats.predictions.write import write_predictions
from scoring.formats.tables import read_columns


@pytest.fixture(scope="module")
def frame(built):
    genes, terms = built.release.genes.names, built.release.terms.names
    scores = np.random.default_rng(0).random((len(genes), len(terms)))
    return pd.DataFrame(scores * (scores > 0.97), genes, terms)


@pytest.fixture(scope="module")
def annotated(built):
    """Direct annotations, of which some are to terms outside the challenge."""
    genes, terms = read_columns(built.release.path / "annotations.tsv", "gene", "term")
    return pd.DataFrame({"gene": genes, "term": terms, "score": 1 / 3}).drop_duplicates()


def pairs(frame):
    return frame.stack().rename_axis(["gene", "term"]).reset_index(name="score").query("score > 0")


VALUES = {
    "array": (pd.DataFrame.to_numpy, False),
    "frame": (lambda frame: frame, False),
    "reordered": (lambda frame: frame.iloc[::-1, ::-1], False),
    "transposed": (lambda frame: frame.T, False),
    "genes in a column": (lambda frame: frame.reset_index(names="gene"), False),
    "missing values": (lambda frame: frame[frame > 0].astype("Float64"), False),
    "sparse array": (lambda frame: sparse.csc_array(frame.to_numpy()), True),
    "pairs": (lambda frame: pairs(frame).iloc[::-1, ::-1], True),
    "pairs in pieces": (lambda frame: pd.concat([pairs(frame[:9]), pairs(frame[9:])]), True),
}


@pytest.mark.parametrize("name", VALUES)
def test_every_value_in_memory_gives_the_same_scores(built, frame, name):
    make, is_sparse = VALUES[name]
    entry = entry_from_memory(make(frame), built.release)
    assert np.array_equal(entry.dense(), frame)
    assert np.array_equal(entry.of_term(3), frame.iloc[:, 3])
    assert entry.scores.sparse == is_sparse


def test_a_float_array_is_not_copied(built, frame):
    for value in (frame, frame.to_numpy(np.float32)):
        assert np.shares_memory(entry_from_memory(value, built.release).dense(), np.asarray(value))


def test_part_of_a_table_is_counted_as_its_file_is(built, frame, tmp_path):
    part = frame.iloc[5:9, [4, 2]].assign(**{"GO:404": 0.5})
    part.iloc[0, 0] = np.nan
    part.to_csv(tmp_path / "part.csv")
    for entry in (entry_from_memory(part, built.release), read_entry(tmp_path / "part.csv", built.release)):
        assert (entry.listed, entry.blank_cells, entry.ignored_scores, entry.ignored_terms) == (7, 1, 4, ["GO:404"])
        assert np.flatnonzero(entry.attempted).tolist() == [2, 4]


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda frame: frame.to_numpy().T, "transpose it"),
        (lambda frame: frame.to_numpy() * np.nan, "row 1 .* is not a number"),
        (lambda frame: sparse.csr_array(-frame.to_numpy()), "is outside"),
        (lambda frame: frame + 1, "row 1: .* is outside"),
        (lambda frame: frame.reset_index(drop=True), "row 1: '0' is not a gene"),
        (lambda frame: frame.assign(note="x"), "'note' holds str"),
        (lambda frame: frame.iloc[:, [0, 0]], "heads two columns"),
        (lambda frame: frame[:0], "no usable score"),
        (lambda frame: pairs(frame)[:0], "no usable score"),
        (lambda frame: pairs(frame).assign(gene=None), "row 1: '' is not a gene"),
        (lambda frame: pairs(frame).iloc[[0, 1, 0]].assign(score=[0.1, 0.2, 0.3]), "row 3: .* two scores"),
        (lambda frame: [[0.5]], "or a DataFrame, not list"),
    ],
)
def test_a_bad_value_is_refused_with_its_cause(built, frame, make, cause):
    with pytest.raises(InputError, match=cause):
        entry_from_memory(make(frame), built.release)


@pytest.mark.parametrize("ending", ["tsv", "csv.gz", "parquet", "npz", "npy"])
@pytest.mark.parametrize("form", [pairs, pd.DataFrame], ids=["sparse", "dense"])
def test_an_entry_reads_back_as_it_was_written(built, frame, tmp_path, ending, form):
    release, path = built.release, tmp_path / f"entry.{ending}"
    entry = entry_from_memory(form(frame.iloc[:, 1:]), release)
    write_predictions(path, entry, release.genes, release.terms)
    found = read_entry(path, release)
    assert np.array_equal(found.dense(), entry.dense())
    if ending != "npy":
        assert np.array_equal(found.attempted, entry.attempted)
        assert found.scores.sparse == (form is pairs or ending == "npz")


def test_writing_warns_that_it_drops_other_terms(built, annotated, tmp_path):
    release = built.release
    with pytest.warns(UserWarning, match="outside the challenge are not written"):
        write_predictions(tmp_path / "p.tsv", entry_from_memory(annotated, release), release.genes, release.terms)


def test_the_ontology_is_read_only_for_other_terms(built, frame, annotated, tmp_path):
    release = Release(shutil.copytree(built.release.path, tmp_path / "copy", ignore=shutil.ignore_patterns("*.obo")))
    assert entry_from_memory(pairs(frame), release).scores.inherited is None
    with pytest.raises(InputError, match=r"ontology\.obo"):
        entry_from_memory(annotated, release)


@pytest.mark.parametrize("dense", [False, True])
def test_a_stored_entry_is_exact_and_is_no_upload(built, annotated, tmp_path, dense):
    release, path = built.release, tmp_path / "stored"
    entry = entry_from_memory(annotated.pivot(index="gene", columns="term")["score"] if dense else annotated, release)
    assert entry.scores.inherited
    assert store_entry(entry, path)
    np.testing.assert_equal(asdict(load_stored_entry(path, release)), asdict(entry))
    with pytest.raises(InputError):
        read_entry(path, release)


@pytest.mark.parametrize("order", "CF")
@pytest.mark.parametrize("decimals", [0, 4, 9, 17])
def test_stored_scores_keep_every_digit(built, frame, tmp_path, monkeypatch, decimals, order):
    monkeypatch.setattr("scoring.formats.predictions.stored.CELLS_AT_ONCE", 10_000)
    scores = np.array(frame.round(decimals), order=order)
    scores[-1, -1] = 1e-300
    store_entry(entry_from_memory(pd.DataFrame(scores, *frame.axes, copy=False), built.release), tmp_path / "stored")
    assert np.array_equal(load_stored_entry(tmp_path / "stored", built.release).dense(), scores)


def test_an_array_is_not_stored(built, frame, tmp_path):
    np.save(tmp_path / "entry.npy", frame)
    assert not store_entry(read_entry(tmp_path / "entry.npy", built.release), tmp_path / "stored")
    assert not (tmp_path / "stored").exists()


def test_a_stored_entry_that_is_outdated_or_damaged_is_refused(built, frame, tmp_path, monkeypatch):
    store_entry(entry_from_memory(frame, built.release), path := tmp_path / "stored")
    with monkeypatch.context() as patch:
        patch.setattr("scoring.formats.predictions.stored.VERSION", 0)
        with pytest.raises(InputError, match="another version"):
            load_stored_entry(path, built.release)
    content = bytearray(path.read_bytes())
    content[len(content) // 2] ^= 1
    path.write_bytes(content)
    with pytest.raises(InputError, match="damaged"):
        load_stored_entry(path, built.release)
