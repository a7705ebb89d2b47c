"""Read a spreadsheet's first sheet as rows of text."""

import zipfile
from collections.abc import Iterator
from pathlib import Path

from scoring.errors import InputError
from scoring.limits import Limit

OLD_EXCEL_MAGIC = b"\xd0\xcf\x11\xe0"
WORKBOOK_MEMBERS = frozenset(("xl/workbook.xml", "xl/workbook.bin", "content.xml"))


def is_workbook(path: Path, start: bytes) -> bool:
    try:
        with zipfile.ZipFile(path) as archive:
            if found := not WORKBOOK_MEMBERS.isdisjoint(archive.namelist()):
                Limit.UNPACKED_BYTES.check(sum(member.file_size for member in archive.infolist()), path)
            return found
    except zipfile.BadZipFile:
        return start.startswith(OLD_EXCEL_MAGIC)


def workbook_rows(path: Path) -> Iterator[tuple[int, list[str]]]:
    from python_calamine import CalamineError, CalamineWorkbook

    try:
        with path.open("rb") as file:
            sheet = CalamineWorkbook.from_filelike(file).get_sheet_by_index(0)
            rows = sheet.to_python()
    except CalamineError as error:
        raise InputError(f"the workbook is cut off or damaged ({error})", path) from None
    for number, row in enumerate(rows, (sheet.start or (0, 0))[0] + 1):
        yield number, [repr(cell).removesuffix(".0") if isinstance(cell, float) else str(cell).strip() for cell in row]
