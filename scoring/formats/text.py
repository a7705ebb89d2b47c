"""The one place where text files are opened: unpacked, decoded, cut into lines and cells."""

import csv
import io
import json
import re
import unicodedata
import zipfile
from collections.abc import Generator, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
lazy from xopen import xopen

from scoring.errors import InputError
from scoring.formats.filler import check_filler
from scoring.formats.workbooks import ZIP_ERRORS, is_workbook, workbook_rows
from scoring.limits import Limit

BLOCK_BYTES = 1 << 20
ZIP_MAGIC = b"PK\x03\x04"
GZIP_MAGIC, XZ_MAGIC = b"\x1f\x8b", b"\xfd7zXZ\0"
# xopen reads zstd more slowly, and takes a damaged later stream of bzip2 for the end of the file.
ARROW_CODECS = {b"\x28\xb5\x2f\xfd": "zstd", **{b"BZh%d1AY" % level: "bz2" for level in range(1, 10)}}
COMMENT_MARKS = ("!", "#")
SEPARATORS = "\t;, "
MOST_LINES_IN_A_CELL = 20
Line = tuple[int, str]


class Block(NamedTuple):
    """Whole lines of UTF-8, each ending in a line feed."""

    first_line: int
    last_line: int
    data: bytes

    def lines(self) -> Iterator[tuple[int, bytes]]:
        return enumerate(io.BytesIO(self.data), self.first_line)


class Row(NamedTuple):
    line: int
    cells: list[str]


def leading_bytes(path: Path) -> bytes:
    """Enough of a file to tell its format. File names cannot be trusted for that."""
    try:
        # Files are opened more than once, and a pipe would lose its first rows that way.
        if path.is_fifo():
            raise InputError("this is a pipe; give a file, which may be compressed", path)
        with path.open("rb") as file:
            return file.read(8)
    except OSError as error:
        raise InputError(f"cannot be read ({error.strerror})", path) from None


def read_blocks(path: Path) -> Generator[Block]:
    line, passed_on, unpacked, rest = 1, 0, 0, b""
    # No chunk is longer than a line may be, so only a line that spans chunks can be too long.
    size = min(BLOCK_BYTES, Limit.LINE_BYTES.most)
    with _open_utf8(path) as stream:
        while chunk := stream.read(size):
            unpacked += len(chunk)
            Limit.UNPACKED_BYTES.check(unpacked, path)
            if b"\r" in chunk:
                if chunk.endswith(b"\r") and stream.peek(1).startswith(b"\n"):
                    chunk = chunk[:-1]
                chunk = chunk.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
            end = chunk.rfind(b"\n") + 1
            Limit.LINE_BYTES.check(len(rest) + (chunk.find(b"\n") if end else len(chunk)), path, line)
            if end:
                data = b"".join((rest, memoryview(chunk)[:end]))
                last_line = line + count_lines(data) - 1
                if data.isspace():
                    check_filler(last_line, passed_on, path, last_line)
                else:
                    passed_on += last_line - line + 1
                    yield Block(line, last_line, data)
                line, rest = last_line + 1, b""
            rest += chunk[end:]
    if rest.strip():
        yield Block(line, line, rest + b"\n")


def count_lines(data: bytes) -> int:
    # Several times faster than `bytes.count`, and other threads run meanwhile.
    return int(np.count_nonzero(np.frombuffer(data, np.uint8) == ord("\n")))


def read_document(path: Path) -> Generator[bytes]:
    """UTF-8 in chunks, for JSON and XML, which may be one long line."""
    size = 0
    with _open_utf8(path) as stream:
        while chunk := stream.read(BLOCK_BYTES):
            size += len(chunk)
            Limit.DOCUMENT_BYTES.check(size, path)
            Limit.UNPACKED_BYTES.check(size, path)
            yield chunk


def decode(data: bytes) -> str:
    # A stray byte in a description must not cost the row, nor make two names equal.
    return unicodedata.normalize("NFC", data.decode(errors="backslashreplace"))


def read_lines(path: Path) -> Iterator[tuple[int, str]]:
    distinct = 0
    for block in read_blocks(path):
        lines = decode(block.data).split("\n")[:-1]
        distinct += len(set(lines))
        check_filler(block.last_line, distinct, path, block.last_line)
        yield from enumerate(lines, block.first_line)


def read_rows(path: Path) -> Iterator[Row]:
    """The rows of a table, without blank rows and comments, and with every cell trimmed."""
    if is_workbook(path, leading_bytes(path)):
        rows = map(Row._make, workbook_rows(path))
        yield from (row for row in rows if any(row.cells) and not row.cells[0].startswith(COMMENT_MARKS))
        return
    separator, held, distinct = "", list[Line](), 0
    for block in read_blocks(path):
        Limit.ROWS.check(block.last_line, path)
        text = decode(block.data).replace("\N{NO-BREAK SPACE}", " ")
        lines = [
            line
            for line in enumerate(text.split("\n"), block.first_line)
            if line[1].strip(SEPARATORS) and not line[1].lstrip('" ').startswith(COMMENT_MARKS)
        ]
        distinct += len({line for _, line in lines})
        check_filler(block.last_line, distinct, path, block.last_line)
        if not lines:
            continue
        separator = separator or find_separator([line for _, line in lines[:200]])
        if held or separator != "\t" or not _is_bare(text):
            yield from _rows(_whole_rows(lines, separator, held), separator)
        else:
            # No cell needs trimming or unquoting, which is most of the work.
            yield from (Row(number, line.split("\t")) for number, line in lines)
    yield from _rows(held, separator)


def _is_bare(text: str) -> bool:
    if not text.isascii() or any(mark in text for mark in '"\v\f\x1c\x1d\x1e\x1f'):
        return False
    return " " not in text or not (text[0] == " " or any(edge in text for edge in (" \t", "\t ", " \n", "\n ")))


def _rows(lines: Iterable[Line], separator: str) -> Iterator[Row]:
    return (Row(number, cells) for number, text in lines if any(cells := split_cells(text, separator)))


def _whole_rows(lines: list[Line], separator: str, held: list[Line]) -> Iterator[Line]:
    """Join the lines of a quoted cell, with spaces. A quote that nothing closes soon is only a character.

    `held` keeps the lines of an open cell from one block to the next.
    """
    inside = r'(?:[^"\t]|"")*+'
    opens, closes = re.compile(f'(?:^|{separator})"{inside}$'), re.compile(f'{inside}" *(?:{separator}|$)')
    for line in lines:
        text = line[1]
        if held:
            if closes.match(text):
                line = held[0][0], (text := " ".join(part for _, part in (*held, line)))
            elif len(held) < MOST_LINES_IN_A_CELL and re.fullmatch(inside, text):
                held.append(line)
                continue
            else:
                yield from held
            held.clear()
        if '"' in text and text.count('"') % 2 and opens.search(text) and len(text) < BLOCK_BYTES:
            held.append(line)
        else:
            yield line


def find_separator(lines: list[str]) -> str:
    """The first of tab, semicolon, comma and space that is in about as many lines as any other.

    `csv.Sniffer` wants equal counts in every line, which titles and real GAF files do not have.
    """
    unquoted = [re.sub('"[^"\t]*"', "", line[:2000]) for line in lines]
    counts = [sum(separator in line for line in unquoted) for separator in SEPARATORS]
    return next(mark for mark, count in zip(SEPARATORS, counts, strict=True) if 2 * count >= max(counts))


def split_cells(line: str, separator: str) -> list[str]:
    if '"' not in line:
        return list(map(str.strip, line.split(None if separator == " " else separator)))
    if separator == "\t":
        # Free text between tabs may open a quote and never close it.
        return [_unquote(cell.strip()) for cell in line.split("\t")]
    csv.field_size_limit(max(len(line), csv.field_size_limit()))
    cells = next(csv.reader([line.strip()], delimiter=separator, skipinitialspace=True))
    return [cell.strip() for cell in cells]


def split_list(cell: str) -> list[str]:
    """The values of a cell that may hold several."""
    return [value.strip() for value in cell.split("|")]


def _unquote(cell: str) -> str:
    if len(cell) > 1 and cell[0] == cell[-1] == '"':
        return cell[1:-1].replace('""', '"').strip()
    return cell


@contextmanager
def _open_utf8(path: Path) -> Iterator[io.BufferedReader]:
    try:
        with _open_unpacked(path) as unpacked:
            stream = io.BufferedReader(unpacked)
            encoding = json.detect_encoding(stream.peek(4)[:4])
            if encoding != "utf-8":
                stream = io.BufferedReader(pa.transcoding_input_stream(pa.PythonFile(stream, "r"), encoding, "utf-8"))
            if b"\0" in stream.peek(1):
                raise InputError("this is not a text file", path)
            yield stream
    except UnicodeError:
        raise InputError("this is not a text file", path) from None
    except ZIP_ERRORS as error:
        raise InputError(f"the archive is cut off or damaged ({error})", path) from None


@contextmanager
def _open_unpacked(path: Path) -> Iterator[Any]:
    start = leading_bytes(path)
    if start.startswith(ZIP_MAGIC):
        with zipfile.ZipFile(path) as archive, archive.open(_only_member(archive, path)) as member:
            yield member
    elif start.startswith((GZIP_MAGIC, XZ_MAGIC)):
        try:
            # Without a format, xopen would go by the file's name.
            with xopen(
                path.absolute(), "rb", threads=0, format="gz" if start.startswith(GZIP_MAGIC) else "xz"
            ) as stream:
                yield stream
        except Exception as error:
            # Told by name, since xopen has this gzip library only on some processors.
            if type(error).__name__ != "IsalError":
                raise
            raise OSError(error) from None
    else:
        codec = next((name for magic, name in ARROW_CODECS.items() if start.startswith(magic)), None)
        with pa.input_stream(path, compression=codec) as stream:
            yield stream


def _only_member(archive: zipfile.ZipFile, path: Path) -> zipfile.ZipInfo:
    if "xl/workbook.xml" in archive.namelist():
        raise InputError("this is a workbook; save the sheet as CSV or tab-separated text", path)
    members = [
        member
        for member in archive.infolist()
        if not member.is_dir() and not Path(member.filename).name.startswith(".")
    ]
    if len(members) != 1:
        raise InputError(f"a zip archive must hold one file, and this one holds {len(members)}", path)
    Limit.UNPACKED_BYTES.check(members[0].file_size, path)
    return members[0]
