import gzip
import io
import zipfile

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse

from scoring.core.axis import Axis
from scoring.errors import InputError
from scoring.formats import text
from scoring.formats.predictions.read import read_predictions
from scoring.formats.predictions.write import WRITERS, write_predictions

GENES, TERMS = Axis(["GA", "GB", "GC"]), Axis(["GO:1", "GO:2"])
SCORES = np.array([[0.1, 0.25], [1, 0], [1e-300, 0.30000000000000004]])
FRAME = pd.DataFrame(SCORES, index=GENES.names, columns=TERMS.names)
LONG = FRAME.rename_axis("gene").reset_index().melt("gene", var_name="term", value_name="score")
DENSE, PAIRS = FRAME.to_csv(sep="\t"), LONG.to_csv(sep="\t", index=False, header=False)


def written(write):
    file = io.BytesIO()
    write(file)
    return file.getvalue()


def zipped(**members):
    def write(file):
        with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
            for name, content in members.items():
                archive.writestr(name, content)

    return written(write)


def npy(array):
    return written(lambda file: np.save(file, array))


def npz(matrix):
    return written(lambda file: sparse.save_npz(file, matrix))


@pytest.fixture(params=[1 << 20, 48], ids=["one block", "many blocks"])
def read(request, tmp_path, monkeypatch):
    monkeypatch.setattr(text, "BLOCK_BYTES", request.param)

    def read_content(content):
        path = tmp_path / "upload"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return read_predictions(path, GENES, TERMS)

    return read_content


FORMS = {
    "pandas": DENSE,
    "named corner": FRAME.rename_axis("gene").to_csv(),
    "row numbers": FRAME.rename_axis("gene").reset_index().to_csv(),
    "terms as rows": FRAME.T.to_csv(),
    "any order": FRAME.iloc[[2, 0, 1], ::-1].to_csv(),
    "R": '"GO:1" "GO:2"\n"GA" 0.1 0.25\n"GB" 1 0\n"GC" 1e-300 0.30000000000000004\n',
    "R, terms as rows": '"GA"\t"GB"\t"GC"\n"GO:1"\t0.1\t1\t1e-300\n"GO:2"\t0.25\t0\t0.30000000000000004\n',
    "aligned": "gene  GO:1   GO:2\n GA   0.1    0.25 \n GB   1      0\n GC   1e-300 0.30000000000000004\n",
    "decimal commas": FRAME.to_csv(sep=";", decimal=","),
    "all quoted": FRAME.to_csv(quoting=1),
    "title and blank rows": "My model, run 3\n\n" + DENSE.replace("\n", "\n\t\t\n\n"),
    "trailing separators": DENSE.replace("\n", "\t\n"),
    "stray spaces": FRAME.to_csv().replace(",", " , "),
    "lower case": DENSE.lower(),
    "windows": "\ufeff" + DENSE.replace("\n", "\r\n"),
    "old mac": DENSE.replace("\n", "\r"),
    "utf-16": DENSE.encode("utf-16"),
    "no last line end": DENSE.rstrip("\n"),
    "a row twice": DENSE + "GB\t1\t0\n",
    "pairs": PAIRS,
    "pairs with a header": LONG.to_csv(index=False),
    "pairs with row numbers": LONG.to_csv(),
    "pairs, term first": LONG[["term", "gene", "score"]].to_csv(index=False),
    "pairs, score first": LONG[["score", "term", "gene"]].to_csv(index=False, header=False),
    "pairs among other columns": LONG.assign(rank=1)[["gene", "rank", "term", "score"]].to_csv(index=False),
    "an empty first column": "".join(f"\t{line}\n" for line in FRAME.rename_axis("gene").to_csv(sep="\t").splitlines()),
    "pairs, decimal commas": LONG.to_csv(index=False, sep=";", decimal=","),
    "pairs behind a byte-order mark": "\ufeff" + PAIRS,
    "a pair twice": PAIRS + "GA\tGO:1\t0.10\n",
    "cafa": f"AUTHOR x\nMODEL 1\nKEYWORDS a, b.\nACCURACY 1 PR=0.7; RC=0.3\n{PAIRS}GA\tText\t0.5\tsome words\nEND\n",
    "cafa with spaces": "AUTHOR x\n" + PAIRS.replace("\t", "  ") + "END",
    "gzip": gzip.compress(DENSE.encode()),
    "zstd": pa.compress(PAIRS.encode(), "zstd", asbytes=True),
    "zip": zipped(**{"p.tsv": DENSE, "__MACOSX/._p.tsv": "x"}),
    "npy": npy(SCORES),
    "npy, by column and big-endian": npy(np.asfortranarray(SCORES).astype(">f8")),
    "npz": npz(sparse.csc_array(SCORES)),
    "parquet": FRAME.iloc[::-1].to_parquet(),
    "parquet, terms as rows": FRAME.T.to_parquet(),
    "parquet pairs": LONG.sample(frac=1, random_state=0).to_parquet(),
    "parquet pairs, term first": LONG[["score", "term", "gene"]].astype({"gene": "category"}).to_parquet(),
}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_same_doubles(read, form):
    found = read(FORMS[form])
    assert np.array_equal(found.dense(), SCORES)
    assert found.attempted.all()
    assert (found.listed, found.ignored_scores) == (5 if form == "npz" else 6, 0)


@pytest.mark.parametrize(
    "content",
    [
        "gene\tGO:9\tGO:1\tGO:2\nGA\t0.5\t0\tNA\nGB\t0.5\t0.7\t\n",
        "term,GA,GB\nGO:9,0.5,0.5\nGO:1,0,0.7\nGO:2,NA,\n",
        "GA,GO:9,0.5\nGB,GO:9,0.5\nGA,GO:1,0\nGB,GO:1,0.7\nGA,GO:2,NA\nGB,GO:2,\n",
        pd.DataFrame({"GO:9": [0.5, 0.5], "GO:1": [0, 0.7], "GO:2": [None, None]}, index=["GA", "GB"]).to_parquet(),
    ],
    ids=["dense", "terms as rows", "pairs", "parquet"],
)
def test_blank_cells_and_outside_terms_are_counted(read, content):
    found = read(content)
    assert found.dense().tolist() == [[0, 0], [0.7, 0], [0, 0]]
    assert found.attempted.tolist() == [True, False]
    assert (found.listed, found.blank_cells, found.ignored_scores, found.ignored_terms) == (2, 2, 2, ["GO:9"])


def test_a_table_of_one_term_is_not_taken_for_pairs(read):
    assert read("gene,GO:2\nGB,0.5\n").dense().tolist() == [[0, 0], [0, 0.5], [0, 0]]


@pytest.mark.parametrize(
    "content",
    [
        "GA\tGO:1\t0.25\nDUR1,2\tGO:1\t0.5\nGA\tGO:2\t\n",
        "DUR1,2;GO:1;0,5\nGA;GO:1;0.25\nGA;GO:2;NA\n",
        '"DUR1,2",GO:1,0.5\nGA,GO:1,0.25\n',
        'gene,GO:1,GO:2\n"DUR1,2",0.5,0\nGA,0.25,0\n',
        "gene\tGO:1\tGO:2\nDUR1,2\t0,5\t0\nGA\t0,25\t0\n",
        None,
    ],
)
def test_a_comma_in_a_name_is_no_decimal_mark(tmp_path, content):
    genes, scores, path = Axis(["GA", "DUR1,2"]), np.array([[0.25, 0], [0.5, 0]]), tmp_path / "p.csv"
    if content:
        path.write_text(content)
    else:
        write_predictions(path, scores, genes, TERMS)
    assert np.array_equal(read_predictions(path, genes, TERMS).dense(), scores)


HEAD = "gene\tGO:1\tGO:2\n\nGA\t0.1\t0.2\n"
REFUSALS = [
    (HEAD + "GB\t1.5\t0\n", 4, "1.5 is outside"),
    (HEAD + "GB\t-1\t0\n", 4, "-1.0 is outside"),
    (HEAD + "GB\tinf\t0\n", 4, "inf is outside"),
    *((HEAD + f"GB\t0\t{cell}\n", 4, "is not a number") for cell in ("nan", "null", "#N/A", "high", "0.5.1")),
    (HEAD + "YAL001C\t0\t0\n", 4, "'YAL001C' is not a gene of this release"),
    (HEAD + "GB\t0.1\nGC\t0.1\t0.2\t0.3\n", 4, "has 2 cells, but the table has 3"),
    (HEAD + "GB\n", 4, "has 1 cells"),
    (HEAD + "GB\t0\t0\nGA\t0.1\t0.3\n", 5, "GA has two scores for GO:2: 0.2 and 0.3"),
    ("gene\tGO:1\tGO:2\nGA\t0.1\t0.2\t\n", 2, "has 4 cells"),
    ("gene\tGO:1\tGO:2\t\nGA\t0.1\t0.2\t0.3\n", 2, "column that has no name"),
    ("gene\tGO:1\tGO:1\nGA\t0.1\t0.2\n", 1, "GO:1 heads two columns"),
    ("term\tGA\tGB\tGX\nGO:1\t0\t0\t0\n", 1, "'GX' is not a gene"),
    ("GA\t0.1\t0.2\n", 1, "a line above that names the columns"),
    ("GO:1,GO:2,gene\n0.1,0.2,GA\n", 2, "name must stand in the first column"),
    ("GX\tGO:9\t0.5\n" + PAIRS, 1, "'GX' is not a gene"),
    ("GA\tGO:1\thigh\n" + PAIRS, 1, "'high' is not a number"),
    ("GA\tGO:1\t0.5\t1\n", 1, "found 4 cells"),
    ("AUTHOR x\n" + PAIRS + "\nGB\tGO:1\t0.5\n", 9, "GB has two scores for GO:1: 1.0 and 0.5"),
    (PAIRS + "GB\tGO:9\t7\n", 7, "7.0 is outside"),
    (PAIRS + "GB\tGO:1\n", 7, "has 2 cells"),
    (PAIRS + "GB\t\t0.5\n", 7, "names no term"),
    ('GA,GO:1,0.1\nGB,"GO:1,0.2\nGC,GO:1",0.3\n', 2, "has 2 cells"),
    ("", None, "the file is empty"),
    ("gene\tGO:1\tGO:2\n", None, "no usable score"),
    ("GA\tGO:9\t0.5\n", None, "no usable score"),
    ("gene\tGO:1\tGO:2\nGA\tNA\t\n", None, "no usable score"),
    (b"\x7fELF\x02\x01\x01\x00\x00", None, "not a text file"),
    *((FORMS[form][:-12], None, "cut off") for form in ("gzip", "zstd", "zip", "npz", "parquet")),
    (zipped(a=DENSE, b=DENSE), None, "must hold one file"),
    (FORMS["npy"][:-8], None, "not a whole .npy"),
    (npy(np.array([[{}] * 2] * 3)), None, "not a whole .npy"),
    (npy(SCORES.T), None, "transpose it"),
    (npy(SCORES.astype(complex)), None, "not real numbers"),
    (npy(np.where(SCORES == 1, np.nan, SCORES)), None, r"row 2 \(GB\): the score nan is not a number"),
    (written(lambda file: np.savez(file, SCORES)), None, "no sparse matrix"),
    (npz(sparse.coo_array(([0.1, 0.2], ([2, 2], [1, 1])), shape=(3, 2))), None, "GC has two scores"),
    (npz(sparse.csr_array(([0.1], [77], [0, 1, 1, 1]), shape=(3, 2))), None, "damaged"),
    ((FRAME * 2).to_parquet(), None, "row 2: the score 2.0 is outside"),
    (FRAME.reset_index(drop=True).to_parquet(), None, "expected one column of names"),
    (LONG.replace("GC", "GX").to_parquet(), None, "row 3: 'GX' is not a gene"),
]


@pytest.mark.parametrize(("content", "line", "cause"), REFUSALS, ids=[cause for *_, cause in REFUSALS])
def test_a_refusal_names_the_file_the_line_and_the_cause(read, content, line, cause):
    with pytest.raises(InputError, match=cause) as refusal:
        read(content)
    assert (refusal.value.file.name, refusal.value.line) == ("upload", line)


@pytest.mark.parametrize(
    ("limit", "most", "content"),
    [
        ("UPLOAD_BYTES", 20, DENSE),
        ("UNPACKED_BYTES", 500, gzip.compress((DENSE + "\n" * 1000).encode())),
        ("UNPACKED_BYTES", 500, zipped(p=DENSE + "\n" * 1000)),
        ("LINE_BYTES", 100, DENSE + "x" * 101),
        ("TERMS", 1, DENSE),
        ("GENES", 2, FORMS["terms as rows"]),
        ("CELLS", 5, PAIRS),
        ("CELLS", 5, FORMS["parquet pairs"]),
    ],
    ids=lambda value: value if isinstance(value, str) and value.isupper() else "",
)
def test_limits_are_configurable(read, monkeypatch, limit, most, content):
    monkeypatch.setenv(f"FUNCARENA_MAX_{limit}", str(most))
    with pytest.raises(InputError, match=f"over the limit of {most} "):
        read(content)


@pytest.mark.parametrize("ending", WRITERS)
def test_what_is_written_reads_back(tmp_path, monkeypatch, ending):
    monkeypatch.setattr("scoring.formats.predictions.write.CELLS_AT_ONCE", 4)
    scores = SCORES * [1, 0]
    write_predictions(tmp_path / f"p{ending}", scores, GENES, TERMS)
    found = read_predictions(tmp_path / f"p{ending}", GENES, TERMS)
    assert np.array_equal(found.dense(), scores)
    assert found.attempted.all()


@given(form=st.sampled_from(sorted(FORMS)), data=st.data())
def test_a_damaged_file_gives_valid_scores_or_a_refusal(read, form, data):
    content = bytearray(FORMS[form].encode() if isinstance(FORMS[form], str) else FORMS[form])
    for _ in range(data.draw(st.integers(1, 3))):
        at = data.draw(st.integers(0, len(content) - 1))
        content[at : at + 1] = data.draw(st.sampled_from([b"", b"\t", b"\n", b'"', b",", b" ", b"9", b"\xff", b"\0"]))
    try:
        scores = read(bytes(content)).dense()
    except InputError:
        return
    assert ((scores >= 0) & (scores <= 1)).all()
