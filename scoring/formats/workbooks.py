"""Read a spreadsheet's first sheet as rows of text."""

import lzma
import re
import zipfile
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import IO, Any

lazy from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from scoring.errors import InputError
from scoring.limits import Limit

OLD_EXCEL_MAGIC = b"\xd0\xcf\x11\xe0"
WORKBOOK_MEMBERS = frozenset(("xl/workbook.xml", "xl/workbook.bin", "content.xml"))
ZIP_ERRORS = (OSError, EOFError, ValueError, RuntimeError, zipfile.BadZipFile, zlib.error, lzma.LZMAError)
# A cell or row of an .xlsx sheet, unless it closes at once and so holds only a format.
PLACE = re.compile(
    rb"""<(?:\w{1,20}:)?(?:c|row)\s(?:[^<>]{0,200}?\s)?r=["']([A-Za-z]{0,9})(\d{1,18})[^<>]{1,300}(?<!/)>"""
)


def is_workbook(path: Path, start: bytes) -> bool:
    try:
        with zipfile.ZipFile(path) as archive:
            if found := not WORKBOOK_MEMBERS.isdisjoint(archive.namelist()):
                for limit in (Limit.UNPACKED_BYTES, Limit.DOCUMENT_BYTES):
                    limit.check(sum(member.file_size for member in archive.infolist()), path)
            return found
    except ZIP_ERRORS:
        return start.startswith(OLD_EXCEL_MAGIC)


def workbook_rows(path: Path) -> Iterator[tuple[int, list[str]]]:
    """Those of the first visible sheet that has any."""
    try:
        _check_extent(path)
        first, rows = _first_sheet(path)
    except BaseException as error:
        # The reader is written in Rust, and its panics are no ordinary exceptions.
        if not isinstance(error, ZIP_ERRORS) and type(error).__module__ not in ("python_calamine", "pyo3_runtime"):
            raise
        raise InputError(f"the workbook is cut off or damaged ({error})", path) from None
    for number, row in enumerate(rows, first + 1):
        yield number, list(map(_text, row))


def _text(cell: object) -> str:
    return repr(cell).removesuffix(".0") if isinstance(cell, float) else " ".join(str(cell).split())


def _first_sheet(path: Path) -> tuple[int, list[list[Any]]]:
    with path.open("rb") as file:
        workbook = CalamineWorkbook.from_filelike(file)
        for index, about in enumerate(workbook.sheets_metadata):
            if about.visible == SheetVisibleEnum.Visible and about.typ == SheetTypeEnum.WorkSheet:
                sheet = workbook.get_sheet_by_index(index, load_merged_cells=False)
                Limit.SHEET_CELLS.check(sheet.height * sheet.width, path)
                if sheet.start:
                    return sheet.start[0], sheet.to_python()
    return 0, []


def _check_extent(path: Path) -> None:
    """The reader allocates a sheet's whole rectangle, so one stray cell far away would end the process."""
    if zipfile.is_zipfile(path):
        with zipfile.ZipFile(path) as archive:
            for member in archive.infolist():
                with archive.open(member) as content:
                    Limit.SHEET_CELLS.check(_extent(content), path)


def _extent(content: IO[bytes]) -> int:
    rows, columns, tail = 0, 1, b""
    while chunk := content.read(1 << 20):
        if places := PLACE.findall(tail + chunk):
            letters, numbers = map(set, zip(*places, strict=True))
            rows, columns = max(rows, *map(int, numbers)), max(columns, *map(_column_number, letters))
        tail = chunk[-1000:]
    return rows * columns


def _column_number(letters: bytes) -> int:
    return sum((letter - ord("A") + 1) * 26**place for place, letter in enumerate(reversed(letters.upper())))
