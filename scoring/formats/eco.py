"""Turn an id of the Evidence and Conclusion Ontology into GO's evidence code."""

from functools import cache
from pathlib import Path


def evidence_code(cell: str) -> str:
    """In capitals, and GO's code for an ECO id that has one."""
    cell = cell.upper()
    return _codes_by_eco_id().get(cell, cell) if cell.startswith("ECO:") else cell


@cache
def _codes_by_eco_id() -> dict[str, str]:
    lines = Path(__file__).with_name("eco_codes.txt").read_text("utf-8").splitlines()
    return {
        f"ECO:{number:07}": code
        for code, *spans in (line.split() for line in lines if not line.startswith("#"))
        for span in spans
        for number in range(int(span.partition("-")[0]), int(span.rpartition("-")[2]) + 1)
    }
