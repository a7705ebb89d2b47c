"""Size limits. Each can be changed through the environment variable FUNCARENA_MAX_<NAME>."""

import os
from enum import Enum
from pathlib import Path

from scoring.errors import InputError


class Limit(Enum):
    UPLOAD_BYTES = (8 << 30, "bytes in a file")
    UNPACKED_BYTES = (32 << 30, "bytes once unpacked")
    LINE_BYTES = (4 << 20, "bytes in a line")
    DOCUMENT_BYTES = (512 << 20, "bytes in an unpacked ontology or workbook")
    SHEET_CELLS = (20_000_000, "cells in a sheet, up to its last row and column")
    ROWS = (50_000_000, "lines in a table")
    FILLER_LINES = (2_000_000, "lines that add nothing, such as blank lines, comments and repeats")
    DEPTH = (128, "levels in an ontology")
    GENES = (250_000, "genes")
    TERMS = (50_000, "terms")
    CELLS = (10**9, "cells")

    @property
    def most(self) -> int:
        variable = f"FUNCARENA_MAX_{self.name}"
        setting = os.environ.get(variable) or str(self.value[0])
        if not setting.isdecimal() or int(setting) < 1:
            raise InputError(f"{variable} must be a positive whole number, not {setting!r}")
        return int(setting)

    def check(self, amount: int, file: Path | str | None = None, line: int | None = None) -> None:
        if amount > self.most:
            raise InputError(f"over the limit of {self.most:,} {self.value[1]}", file, line)
