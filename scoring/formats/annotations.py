"""Read annotations from GAF or GPAD of any version, or from a table of gene and term.

Version lines are often missing or wrong, so the form is told from the rows themselves.
"""

import re
from collections import Counter
from enum import Enum, auto
from functools import lru_cache
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple

from scoring.formats.account import Account, RowFate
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


class AnnotationForm(Enum):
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


def annotation_form(path: Path) -> AnnotationForm:
    return _form(list(islice(read_rows(path), SAMPLE_ROWS)))


def read_annotations(path: Path, account: Account) -> list[Annotation]:
    """The well-formed rows. The others are entered in the account."""
    rows = read_rows(path)
    sample = list(islice(rows, SAMPLE_ROWS))
    form = _form(sample)
    parse = {AnnotationForm.GAF: _gaf_row, AnnotationForm.GPAD: _gpad_row}.get(form) or TableColumns.of(sample).parse
    found: list[Annotation] = []
    for line, cells in chain(sample, rows):
        if not isinstance(parsed := parse(line, cells), str):
            found.append(parsed)
        elif found or any(map(TERM_ID.fullmatch, cells)):
            account.add(RowFate.BROKEN, parsed, line, " ".join(cells[:5]))
        else:
            account.add(RowFate.FILTERED, "no term id, so a title or header", line, " ".join(cells[:3]))
    return found


def _form(sample: list[Row]) -> AnnotationForm:
    def form_of(cells: list[str]) -> AnnotationForm | None:
        if len(cells) >= GPAD_USED_COLUMNS and TERM_ID.fullmatch(cells[3]) and cells[5].upper().startswith("ECO:"):
            return AnnotationForm.GPAD
        if len(cells) >= GAF_USED_COLUMNS and TERM_ID.fullmatch(cells[4]):
            return AnnotationForm.GAF
        return AnnotationForm.TABLE if any(map(TERM_ID.fullmatch, cells[:2])) else None

    votes = Counter(filter(None, (form_of(cells) for _, cells in sample)))
    return max(votes, key=votes.__getitem__, default=AnnotationForm.TABLE)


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
    """Told from their content. The gene's is the first that holds neither terms nor evidence codes."""

    gene: int
    term: int
    evidence: int | None

    @classmethod
    def of(cls, sample: list[Row]) -> TableColumns:
        rows = [cells[:GAF_COLUMNS] for _, cells in sample]
        ids = Counter(at for cells in rows for at, cell in enumerate(cells) if _is_term(cell))
        go_ids = Counter(at for cells in rows for at, cell in enumerate(cells) if cell[:3].upper() == "GO:")
        # Genes and references may look like terms too, so GO's ids count first, and then the usual place.
        votes = go_ids or ids
        term = next(at for at in (1, 0, *sorted(votes)) if 2 * votes[at] >= max(votes.values(), default=0))
        codes = Counter(at for cells in rows for at, cell in enumerate(cells) if _is_code(cell))
        # IDA and ND are also names of genes, so a column that could be the gene's needs codes throughout.
        usual_gene = int(term == 0)
        if codes[usual_gene] < ids[term] or not any(any(cells[2:]) for cells in rows):
            del codes[usual_gene]
        evidence = max(codes, key=codes.__getitem__, default=None)
        return cls(min({0, 1, 2} - {term, evidence}), term, evidence)

    def parse(self, line: int, cells: list[str]) -> Annotation | str:
        if len(cells) <= max(self.gene, self.term) or not cells[self.gene] or not TERM_ID.fullmatch(cells[self.term]):
            return "not a gene and a term id"
        others = [cell for at, cell in enumerate(cells) if at != self.gene and at != self.term and " " not in cell]
        if self.evidence is None:
            # The first rows have no code, but a later row's own still counts.
            evidence = next(map(_evidence, filter(_is_code, others)), NO_EVIDENCE_COLUMN)
        else:
            evidence = _evidence("".join(cells[self.evidence : self.evidence + 1]))
        return Annotation(line, cells[self.gene], cells[self.term], evidence, any(map(_negates, others)))


def _is_code(cell: str) -> bool:
    return _evidence(cell) in EVIDENCE_CODES or _evidence(cell).startswith("ECO:")


def _is_term(cell: str) -> bool:
    return bool(TERM_ID.fullmatch(cell)) and not _is_code(cell)
