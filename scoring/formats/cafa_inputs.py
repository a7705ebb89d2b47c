"""Read the small inputs of an evaluation: annotations, information accretion and terms of interest."""

import logging
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from scoring.core.annotations import DirectAnnotations
from scoring.core.arrays import Bools, Floats, Ints
from scoring.core.axis import UNKNOWN
from scoring.core.ontology import Ontology
from scoring.errors import InputError, quoted
from scoring.formats.account import Account, RowFate
from scoring.formats.annotations import TERM_ID, AnnotationForm, annotation_form, read_annotations
from scoring.formats.numbers import first_failing, to_number
from scoring.formats.text import Row, read_rows

log = logging.getLogger("funcarena.cafa")
UNCURATED = ("IEA", "ND")
NOT_CURRENT = "no current term of the ontology has this id"


def read_pairs(path: Path, ontology: Ontology, *, may_be_empty: bool = False) -> DirectAnnotations:
    """Every row of a table of gene and term; of a GAF or GPAD file, the curated rows without NOT."""
    account = Account("annotations", path)
    if annotation_form(path) == AnnotationForm.TABLE:
        rows = [row if len(row.cells) > 1 else Row(row.line, row.cells[0].split()) for row in read_rows(path)]
    else:
        rows = []
        for row in read_annotations(path, account):
            if row.negated or not row.has_known_evidence or row.evidence in UNCURATED:
                account.add(RowFate.FILTERED, "NOT, IEA, ND or unknown evidence", row.line, f"{row.id} {row.term}")
            else:
                rows.append(Row(row.line, [row.id, row.term]))
    rows, terms = _rows_with_terms(rows, 1, ontology, account, may_be_empty)
    return DirectAnnotations([cells[0] for _, cells in rows], terms)


def read_accretion(path: Path, ontology: Ontology) -> Floats:
    """An unlisted term weighs 0."""
    rows, terms = _rows_with_terms(list(read_rows(path)), 0, ontology, Account("accretion", path))
    bits, weights = _bits(rows, path), np.zeros(len(ontology.ids))
    # A merged term's old value says nothing about the term that it became.
    own = np.flatnonzero(ontology.names.positions([cells[0] for _, cells in rows]) == terms)
    weights[terms[own]] = bits[own]
    if len(clashes := own[weights[terms[own]] != bits[own]]):
        line, cells = rows[clashes[0]]
        raise InputError(f"{cells[0]} has another value further down", path, line)
    return weights


def read_terms_of_interest(path: Path, ontology: Ontology) -> Bools:
    _, terms = _rows_with_terms(list(read_rows(path)), 0, ontology, Account("terms of interest", path))
    wanted: Bools = np.bincount(terms, minlength=len(ontology.ids)) > 0
    return wanted


def log_account(account: Account) -> None:
    for (outcome, reason), tally in account.tallies.items():
        if outcome != RowFate.USED:
            line, example = tally.examples[0]
            level = logging.INFO if outcome == RowFate.FILTERED else logging.WARNING
            log.log(level, f"{account.file}: passed over {tally.rows:,} rows: {reason} (line {line}, {example!r})")


def _bits(rows: list[Row], path: Path) -> Floats:
    def parse(some: Sequence[Row]) -> Floats:
        cells = (row.cells[1] if len(row.cells) == 2 else " ".join(row.cells[1:]) for row in some)
        bits = np.array(list(map(to_number, cells)))
        # Files hold `inf` or `nan` for a term that no gene has, and cafaeval gives those no weight.
        bits[~np.isfinite(bits)] = 0
        if bits.min() < -1e-6 or bits.max() > 1e6:
            raise ValueError("out of range")
        bits[bits < 0] = 0
        return bits

    try:
        return parse(rows)
    except ValueError:
        line, cells = first_failing(rows, parse)
    raise InputError(f"expected one number of bits, 0 or more, but found {quoted(' '.join(cells[1:]))}", path, line)


def _rows_with_terms(
    rows: list[Row], column: int, ontology: Ontology, account: Account, may_be_empty: bool = False
) -> tuple[list[Row], Ints]:
    """The rows that name a term in that column, and those terms. The others are counted and logged."""
    as_given, swapped = (
        int((ontology.positions(["".join(cells[at : at + 1]) for _, cells in rows[:200]]) != UNKNOWN).sum())
        for at in (column, 1 - column)
    )
    if swapped and not as_given:
        rows = [Row(line, [*cells[1::-1], *cells[2:]]) for line, cells in rows]
    ids = [cells[column] if len(cells) > column and cells[0] else "" for _, cells in rows]
    terms = ontology.positions(ids)
    usable = np.flatnonzero(terms != UNKNOWN)
    for at in np.flatnonzero(terms == UNKNOWN).tolist():
        line, cells = rows[at]
        if TERM_ID.fullmatch(ids[at]):
            account.add(RowFate.UNMAPPED, NOT_CURRENT, line, ids[at])
        elif len(usable) and at > usable[0]:
            account.add(RowFate.BROKEN, f"no term id in column {column + 1}", line, " ".join(cells[:3]))
        else:
            account.add(RowFate.FILTERED, f"a title or header: no term in column {column + 1}", line, cells[0])
    if not len(usable) and (rows[1:] or not may_be_empty):
        account.require_half_mapped()
    log_account(account)
    return rows if len(usable) == len(rows) else [rows[at] for at in usable.tolist()], terms[usable]
