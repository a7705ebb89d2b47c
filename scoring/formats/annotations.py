"""Read annotations from GAF or GPAD of any version, or from a table of gene and term.

Version lines are often missing or wrong, so the form is told from the rows themselves.
"""

import re
from collections import Counter
from collections.abc import Iterator
from enum import Enum, auto
from functools import lru_cache
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple

from scoring.formats.account import Account, Outcome
from scoring.formats.eco import evidence_code
from scoring.formats.text import Row, read_rows

EXPERIMENTAL = frozenset(("EXP", "IDA", "IPI", "IMP", "IGI", "IEP", "HTP", "HDA", "HMP", "HGI", "HEP"))
EVIDENCE_CODES = EXPERIMENTAL | {
    *("IBA", "IBD", "IKR", "IRD", "IMR", "ISS", "ISO", "ISA", "ISM", "IGC", "RCA", "TAS", "NAS", "IC", "ND", "IEA")
}
NO_EVIDENCE_COLUMN = "-"
TERM_ID = re.compile(r"\w+:\S+")
SAMPLE_ROWS = 200
GAF_USED_COLUMNS, GAF_COLUMNS = 7, 17
GPAD_USED_COLUMNS, GPAD_COLUMNS = 6, 12
# GPAD names an isoform or a chain where GAF names its protein.
UNIPROT_PART = re.compile(r"-\d+$|[-:]PRO_\d+$")
GO_EVIDENCE = re.compile(r"\bgo_evidence=(\w+)", re.IGNORECASE)


class Form(Enum):
    GAF = auto()
    GPAD = auto()
    TABLE = auto()


class Annotation(NamedTuple):
    line: int
    id: str
    term: str
    evidence: str
    negated: bool = False
    symbol: str = ""
    """Empty in a plain table. GPAD has none, and repeats the id."""
    synonyms: str = ""
    """Separated by `|`."""

    @property
    def has_known_evidence(self) -> bool:
        return self.evidence in EVIDENCE_CODES or self.evidence == NO_EVIDENCE_COLUMN


def annotation_form(path: Path) -> Form:
    return _form(list(islice(read_rows(path), SAMPLE_ROWS)))


def read_annotations(path: Path, account: Account) -> list[Annotation]:
    """The well-formed rows. The others are entered in the account."""
    rows = read_rows(path)
    sample = list(islice(rows, SAMPLE_ROWS))
    form = _form(sample)
    parse = {Form.GAF: _gaf_row, Form.GPAD: _gpad_row}.get(form) or TableColumns.of(sample).parse
    found: list[Annotation] = []
    for line, cells in chain(sample, rows):
        if not isinstance(parsed := parse(line, cells), str):
            found.append(parsed)
        elif found or any(map(TERM_ID.fullmatch, cells)):
            account.add(Outcome.BROKEN, parsed, line, " ".join(cells[:5]))
        else:
            account.add(Outcome.FILTERED, "no term id, so a title or header", line, " ".join(cells[:3]))
    return found


def _form(sample: list[Row]) -> Form:
    def form_of(cells: list[str]) -> Form | None:
        if len(cells) >= GPAD_USED_COLUMNS and TERM_ID.fullmatch(cells[3]) and cells[5].upper().startswith("ECO:"):
            return Form.GPAD
        if any(map(TERM_ID.fullmatch, cells[4:5])) and len(cells) >= GAF_USED_COLUMNS:
            return Form.GAF
        return Form.TABLE if any(map(TERM_ID.fullmatch, cells[:2])) else None

    votes = Counter(filter(None, (form_of(cells) for _, cells in sample)))
    return max(votes, key=votes.__getitem__, default=Form.TABLE)


def _gaf_row(line: int, cells: list[str]) -> Annotation | str:
    """The row, or what is wrong with it."""
    if len(cells) < GAF_USED_COLUMNS:
        return "too few columns"
    if len(cells) > GAF_COLUMNS and any(map(TERM_ID.fullmatch, cells[GAF_COLUMNS:])):
        return "two rows run together"
    database, id_, symbol, qualifiers, term, _, evidence = cells[:GAF_USED_COLUMNS]
    if not id_:
        return "no gene id"
    if not TERM_ID.fullmatch(term):
        return "no term id in column 5"
    id_, synonyms = _local_id(database, id_), cells[10] if len(cells) > 10 else ""
    return Annotation(line, id_, term, _evidence(evidence), _negates(qualifiers), symbol or id_, synonyms)


def _gpad_row(line: int, cells: list[str]) -> Annotation | str:
    if len(cells) < GPAD_USED_COLUMNS:
        return "too few columns"
    if any(map(TERM_ID.fullmatch, cells[GPAD_COLUMNS:])):
        return "two rows run together"
    # 1.x opens with database, id and qualifiers; 2.0 with database:id, negation and relation.
    if ":" in cells[0] and cells[1].upper() in ("", "NOT"):
        (database, _, id_), negated = cells[0].partition(":"), bool(cells[1]) or _negates(cells[2])
    else:
        database, id_, negated = cells[0], cells[1], _negates(cells[2])
    if not id_:
        return "no gene id"
    if not TERM_ID.fullmatch(cells[3]):
        return "no term id in column 4"
    evidence = _evidence(cells[5])
    if evidence not in EVIDENCE_CODES and (stated := GO_EVIDENCE.search("".join(cells[11:12]))):
        evidence = stated[1].upper()
    id_ = UNIPROT_PART.sub("", id_) if database.upper() == "UNIPROTKB" else _local_id(database, id_)
    return Annotation(line, id_, cells[3], evidence, negated, id_) if id_ else "no gene id"


def _local_id(database: str, id_: str) -> str:
    """MGI's ids carry their prefix, which some files add once more and others leave off."""
    if database == "MGI" and id_.isdecimal():
        return f"MGI:{id_}"
    return id_.removeprefix(f"{database}:") if ":" in id_ and id_.startswith(f"{database}:{database}:") else id_


@lru_cache(1000)
def _negates(qualifiers: str) -> bool:
    return "NOT" in re.split(r"[|,\s]", qualifiers.upper())


@lru_cache(1000)
def _evidence(cell: str) -> str:
    # A dash in an evidence column is a blank, and must not pass for a table that has no such column.
    return "" if cell == NO_EVIDENCE_COLUMN else evidence_code(cell)


class TableColumns(NamedTuple):
    """Gene and term come first, in either order. Evidence codes and NOT are found in any later column."""

    term: int
    evidence: int | None

    @classmethod
    def of(cls, sample: list[Row]) -> "TableColumns":
        first, second = (sum(any(map(TERM_ID.fullmatch, cells[at : at + 1])) for _, cells in sample) for at in (0, 1))
        codes = Counter(at for _, cells in sample for at in _code_columns(cells))
        return cls(0 if first > 2 * second else 1, max(codes, key=codes.__getitem__, default=None))

    def parse(self, line: int, cells: list[str]) -> Annotation | str:
        if len(cells) < 2 or not cells[1 - self.term] or not TERM_ID.fullmatch(cells[self.term]):
            return "not a gene and a term id"
        # Where the first rows have no code, a later row's own still counts.
        column = next(_code_columns(cells), None) if self.evidence is None else self.evidence
        evidence = NO_EVIDENCE_COLUMN if column is None else _evidence("".join(cells[column : column + 1]))
        negated = any(_negates(cell) for cell in cells[2:] if " " not in cell)
        return Annotation(line, cells[1 - self.term], cells[self.term], evidence, negated)


def _code_columns(cells: list[str]) -> Iterator[int]:
    for at in range(2, len(cells)):
        if (code := _evidence(cells[at])) in EVIDENCE_CODES or code.startswith("ECO:"):
            yield at
