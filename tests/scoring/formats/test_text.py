import bz2
import datetime
import gzip
import lzma
import os

import pytest

from scoring.errors import InputError
from scoring.formats.text import read_rows
from tests.scoring.formats.samples import workbook

TEXT = "gene\ttrait\nA\tpetite é\n"


@pytest.fixture
def read(tmp_path):
    def read_bytes(content):
        (tmp_path / "table").write_bytes(content)
        return list(read_rows(tmp_path / "table"))

    return read_bytes


@pytest.mark.parametrize(
    "content",
    [
        gzip.compress(TEXT.encode(), mtime=0),
        bz2.compress(TEXT.encode(), 1),
        lzma.compress(TEXT.encode()),
        TEXT.replace(" ", "\xa0").encode("utf-16"),
        TEXT.replace("\n", "\r").encode("utf-8-sig"),
        TEXT.replace("é", "e\u0301").encode(),
        'gene ; trait\r\nA;"petite\r\né"\r\n;\r\n'.encode(),
        'gene\ttrait\nA\t"petite\né"\n'.encode(),
        workbook([["gene", "trait "], ["A", "petite\né"]]),
    ],
    ids=range(9),
)
def test_one_table_however_it_is_saved(read, content):
    assert read(content) == [(1, ["gene", "trait"]), (2, ["A", "petite é"])]


def test_a_quote_that_never_closes_costs_no_row(read):
    assert [cells for _, cells in read(b'A\t"open\nB\t5"\nC\t"also\n')] == [["A", '"open'], ["B", '5"'], ["C", '"also']]


def test_a_workbooks_cells_keep_their_digits_and_lines(read):
    rows = read(workbook([[], [21, 0.1 + 0.7, datetime.date(2024, 10, 1)]]))
    assert rows == [(2, ["21", "0.7999999999999999", "2024-10-01"])]


@pytest.mark.parametrize("pack", [gzip.compress, bz2.compress, lzma.compress, lambda text: workbook([[text]])])
def test_a_cut_off_archive_is_refused(read, pack):
    with pytest.raises(InputError, match="cut off"):
        read(pack(TEXT.encode())[:-9])


def test_a_pipe_is_refused_before_it_loses_rows(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    with pytest.raises(InputError, match="this is a pipe"):
        list(read_rows(tmp_path / "pipe"))


def test_damaged_gzip_data_is_refused(read):
    packed = gzip.compress(TEXT.encode())
    with pytest.raises(InputError, match="damaged"):
        read(packed[:10] + b"\xff" + packed[11:])


@pytest.mark.parametrize("pack", [bytes, lzma.compress])
def test_a_name_does_not_decide_the_compression(tmp_path, pack):
    (tmp_path / "table.gz").write_bytes(pack(b"BZh1\tx\n"))
    assert list(read_rows(tmp_path / "table.gz")) == [(1, ["BZh1", "x"])]
