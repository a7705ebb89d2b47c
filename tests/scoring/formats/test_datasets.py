import numpy as np
import pytest

from scoring.errors import InputError
from scoring.formats.account import Account
from scoring.formats.datasets import read_edges, read_matrix, read_properties


@pytest.fixture
def read(tmp_path):
    def read_with(reader, content):
        (tmp_path / "data").write_text(content)
        return reader(tmp_path / "data", Account("data", tmp_path / "data"))

    return read_with


@pytest.mark.parametrize(
    "content",
    [
        "DUR1,2\tMF(ALPHA)1\t0.5\nIMP2'\tB\n",
        "DUR1,2 MF(ALPHA)1  0.5\nIMP2' B 1\nA B 1\nA C 1\nA D 1\n",
        'Interactions\nbait,prey,score\n"DUR1,2",MF(ALPHA)1,0.5\n,,\nIMP2\',B,\n',
        "gene_a;gene_b;weight\nDUR1,2;MF(ALPHA)1;0,5\nIMP2';B;1\n",
    ],
)
def test_edges(read, content):
    assert [edge[1:] for edge in read(read_edges, content)[:2]] == [("DUR1,2", "MF(ALPHA)1", 0.5), ("IMP2'", "B", 1)]


def test_properties_keep_their_commas_and_spaces(read):
    rows = read(read_properties, "gene\tphenotype\nA\tslow, small colonies\nB\t\n")
    assert [row.cells for row in rows] == [["A", "slow, small colonies"], ["B"]]


@pytest.mark.parametrize(
    "content",
    [
        "\tt1\tt2\nA\t1.5\t\nB\t-2\t3\n",
        '"t1" "t2"\n"A" 1.5 NA\n"B" -2 3\n',
        "YORF\tNAME\tGWEIGHT\tt1\tt2\nEWEIGHT\t\t\t1\t1\nA\ta gene\t1\t1.5\tNaN\nB\tb\t1\t-2\t3\n",
        "Expression;;\n\ngene;t1;t2\nA;1,5;\nB;-2;3\n",
    ],
)
def test_matrices(read, content):
    matrix = read(read_matrix, content)
    assert (matrix.names, matrix.columns) == (["A", "B"], ["t1", "t2"])
    assert np.array_equal(matrix.values, [[1.5, np.nan], [-2, 3]], equal_nan=True)


@pytest.mark.parametrize(
    ("reader", "content", "message"),
    [
        (read_edges, "A\tB\t1\nA\tC\thigh\n", "line 2: 'high' is not a finite number"),
        (read_edges, "A\tB\t1\nA\tC\t1\t2\nA\tD\t1\n", "line 2: expected two genes"),
        (read_properties, "A\tkinase\t0\nB\tkinase\t1\n", "line 1: expected a gene and one property"),
        (read_matrix, "gene\ta\tb\nA\t1\t2\nB\t1\n", "line 3: this row has 2 cells"),
        (read_matrix, "gene\ta\tb\nA\t1\tinf\n", "line 2: 'inf' is not a finite number"),
        (read_matrix, "gene\ta\tb\nA\t1.5\t2\nB\t1,234\t2\n", "line 3: '1,234' mixes commas and points"),
        (read_matrix, "A\t0.5\t0.2\nB\t1\t2\n", "line 1: .* must start with a header"),
    ],
)
def test_refusals(read, reader, content, message):
    with pytest.raises(InputError, match=message):
        read(reader, content)
