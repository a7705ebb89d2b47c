"""Read annotations from a GAF file of any version, or from a table of gene and term."""

import re
from collections.abc import Iterator
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple

from scoring.errors import InputError
from scoring.formats.account import Account, Outcome
from scoring.formats.text import Row, read_rows

EXPERIMENTAL = frozenset(("EXP", "IDA", "IPI", "IMP", "IGI", "IEP", "HTP", "HDA", "HMP", "HGI", "HEP"))
EVIDENCE_CODES = EXPERIMENTAL | {
    *("IBA", "IBD", "IKR", "IRD", "IMR", "ISS", "ISO", "ISA", "ISM", "IGC", "RCA", "TAS", "NAS", "IC", "ND", "IEA")
}
NO_EVIDENCE_COLUMN = "-"
TERM_ID = re.compile(r"\w+:\S+")
GAF_USED_COLUMNS, GAF_COLUMNS = 7, 17


class Annotation(NamedTuple):
    line: int
    id: str
    term: str
    evidence: str
    negated: bool = False
    symbol: str = ""
    synonyms: str = ""
    """Separated by `|`."""


def read_annotations(path: Path, account: Account) -> list[Annotation]:
    """The well-formed rows. The others are entered in the account."""
    rows = read_rows(path)
    sample = list(islice(rows, 50))
    if any(len(row.cells) >= GAF_USED_COLUMNS and TERM_ID.fullmatch(row.cells[4]) for row in sample):
        return list(_gaf_rows(chain(sample, rows), account))
    if any(len(row.cells) >= GAF_USED_COLUMNS and row.cells[5].upper().startswith("ECO:") for row in sample):
        raise InputError("this looks like GPAD; use the GAF file of the same release", path)
    return list(_table_rows(chain(sample, rows), sample, account))


def _gaf_rows(rows: Iterator[Row], account: Account) -> Iterator[Annotation]:
    for line, cells in rows:
        if len(cells) < GAF_USED_COLUMNS:
            flaw = "too few columns"
        elif len(cells) > GAF_COLUMNS and any(map(TERM_ID.fullmatch, cells[GAF_COLUMNS:])):
            flaw = "two rows run together"
        elif not cells[1]:
            flaw = "no gene id"
        elif not TERM_ID.fullmatch(cells[4]):
            flaw = "no term id in column 5"
        else:
            database, id_, symbol, qualifiers, term, _, evidence = cells[:GAF_USED_COLUMNS]
            # MGI's ids carry their prefix, and some files add it once more.
            if id_.startswith(f"{database}:{database}:"):
                id_ = id_.removeprefix(f"{database}:")
            negated = bool(qualifiers) and "NOT" in re.split(r"[|\s]", qualifiers.upper())
            synonyms = cells[10] if len(cells) > 10 else ""
            yield Annotation(line, id_, term, evidence.upper(), negated, symbol, synonyms)
            continue
        account.add(Outcome.BROKEN, flaw, line, " ".join(cells[:5]))


def _table_rows(rows: Iterator[Row], sample: list[Row], account: Account) -> Iterator[Annotation]:
    has_evidence = any(len(cells) > 2 and cells[2].upper() in EVIDENCE_CODES for _, cells in sample)
    started = False
    for line, cells in rows:
        if len(cells) > 1 and cells[0] and TERM_ID.fullmatch(cells[1]):
            started = True
            yield Annotation(
                line, cells[0], cells[1], "".join(cells[2:3]).upper() if has_evidence else NO_EVIDENCE_COLUMN
            )
        elif started:
            account.add(Outcome.BROKEN, "not a gene and a term id", line, " ".join(cells[:3]))
        else:
            account.add(Outcome.FILTERED, "no term id in column 2, so a title or header", line, " ".join(cells[:3]))
