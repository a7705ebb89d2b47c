"""Read and write gold standards, ranked lists and lists of genes."""

import math
import re
from collections.abc import Callable, Collection, Iterator, Mapping
from pathlib import Path
from unicodedata import normalize

from scoring.core.standard import MOST_TIERS, NEGATIVE, RESERVED, WITHHELD, Standard, could_be_a_tier
from scoring.errors import InputError, quoted
from scoring.formats.account import Account, RowFate
from scoring.formats.headers import GENE, below_titles, plain
from scoring.formats.numbers import NOT_GIVEN, is_value
from scoring.formats.records import ANSWERS, Records, read_records
from scoring.formats.tables import OutputTable
from scoring.formats.text import Row, read_rows
from scoring.formats.verdicts import counts_as_tested
from scoring.limits import Limit

Naming = Callable[[str], Collection[str]]
"""Gives the genes that a name could mean."""

ONLY_TIER = "positive"
CAFA_LINES = ("AUTHOR", "MODEL", "KEYWORDS", "ACCURACY", "END")


def as_written(name: str) -> Collection[str]:
    return (name,)


def read_standard(account: Account, naming: Naming = as_written) -> Standard:
    path = account.file
    records = read_records(
        path, {"gene": GENE, "status": "status|tier|label|class|truth"}, ("gene", "status"), headless=True
    )
    _drop_titles(records, account, lambda cells: any(cells[1:]) and not re.fullmatch(GENE, plain(cells[0])))
    _refuse_unnamed_columns(records, "a gene and its status")
    statuses = _statuses(records)
    groups: dict[str, dict[str, int]] = {status: {} for status in statuses}
    for at, gene in _identified(records, naming, account):
        groups[statuses[at]].setdefault(gene, records.rows[at].line)
    account.require_half_mapped()
    negatives, withheld = groups.pop(NEGATIVE, {}), groups.pop(WITHHELD, {})
    standard = Standard(
        {name: frozenset(genes) for name, genes in groups.items()}, frozenset(negatives), frozenset(withheld)
    )
    Limit.GENES.check(len(standard.genes), path)
    if not groups or not standard.versions[-1].positives:
        raise InputError("there is no positive gene: give each the name of its tier as its status", path)
    if not standard.versions[-1].negatives:
        raise InputError(f"there is no negative gene, and precision needs some: give them the status {NEGATIVE}", path)
    if empty := next((name for name, genes in groups.items() if not genes), None):
        raise InputError(f"no gene of the tier {quoted(empty)} could be identified", path)
    if len(groups) == 1 and (both := (standard.versions[0].positives & standard.negatives)):
        gene = min(both)
        raise InputError(f"{quoted(gene)} is both positive and negative", path, negatives[gene])
    return standard


def standard_table(standard: Standard) -> OutputTable:
    groups = {**standard.tiers, NEGATIVE: standard.negatives, WITHHELD: standard.withheld}
    return OutputTable(
        ("gene", "status"), [(gene, status) for status, genes in groups.items() for gene in sorted(genes)]
    )


def read_ranking(account: Account, naming: Naming = as_written) -> dict[str, float]:
    """Each gene's score; higher is more likely. A gene listed under several names keeps its best."""
    path = account.file
    headings = {"gene": GENE, "score": "score|confidence|probability|prediction|value|rank"}
    records = read_records(path, headings, ("gene", "score"), headless=True)
    records.rows = [row for row in records.rows if not _is_cafa_line(row)]
    _drop_titles(records, account, lambda cells: len(cells) > 1 and _may_be_score(cells[1]) and any(cells[1:]))
    _refuse_unnamed_columns(records, "a gene and its score")
    if short := next((row for row in records.rows if len(row.cells) == 1), None):
        raise InputError("this row has no score", path, short.line)
    by_rank = bool(records.header) and plain(records.header[records.columns["score"]]) == "rank"
    scores = (records.numbers(["score"], "score")[:, 0] * (-1 if by_rank else 1)).tolist()
    names, ranking = records.filled("gene"), dict[str, float]()
    written: dict[str, float] = {}
    for at, gene in _identified(records, naming, account):
        if not math.isnan(score := scores[at]):
            if written.setdefault(names[at], score) != score:
                raise InputError(f"{quoted(names[at])} has two different scores", path, records.rows[at].line)
            ranking[gene] = max(score, ranking.get(gene, score))
    Limit.GENES.check(len(ranking), path)
    return ranking


def ranking_table(ranking: Mapping[str, float]) -> OutputTable:
    return OutputTable(("gene", "score"), sorted(ranking.items(), key=lambda item: (-item[1], item[0])))


def read_outcomes(account: Account, naming: Naming = as_written) -> dict[str, bool]:
    """Whether each tested gene is confirmed: from an assay's verdicts, or from a plain list, which confirms all."""
    headings = {"gene": GENE, "confirmed": "confirmed", "verdict": "verdict"}
    records = read_records(account.file, headings, ("gene",), headless=True)
    answers = [answer.lower() for answer in records.filled("confirmed")] if "confirmed" in records else None
    if answers is None and (wide := next((row for row in records.rows if any(row.cells[1:])), None)):
        cause = "list one gene a line, or add a column headed confirmed that says yes or no"
        raise InputError(cause, account.file, wide.line)
    for answer, line in zip(answers or (), records.lines, strict=False):
        if answer not in ANSWERS:
            raise InputError(f"confirmed must be yes or no, not {quoted(answer)}", account.file, line)
    outcomes: dict[str, bool] = {}
    verdicts = records.cells("verdict") if "verdict" in records else None
    for at, gene in _identified(records, naming, account):
        confirmed = answers is None or ANSWERS[answers[at]]
        # A laboratory may confirm a gene by hand, and leave the assay's verdict as it was.
        if confirmed or verdicts is None or counts_as_tested(verdicts[at]):
            outcomes[gene] = outcomes.get(gene, False) or confirmed
    account.require_half_mapped()
    return outcomes


def read_confirmed(account: Account, naming: Naming = as_written) -> frozenset[str]:
    return frozenset(gene for gene, confirmed in read_outcomes(account, naming).items() if confirmed)


def is_gene_list(path: Path) -> bool:
    """Whether the file is one for `read_confirmed`, and so names no tier and no negative."""
    first_wide = next((row for row in read_rows(path) if any(row.cells[1:])), None)
    if not first_wide:
        return True
    headings = set(map(plain, first_wide.cells))
    return "confirmed" in headings and not headings & {"status", "tier"}


def unused_rows(account: Account) -> list[str]:
    """A sentence for each reason why rows were passed over."""
    return [
        f"{account.file.name}: {tally.rows:,} row{'s' * (tally.rows > 1)} not used, {reason} "
        f"(line {tally.examples[0][0]}, {quoted(tally.examples[0][1])})."
        for (outcome, reason), tally in account.tallies.items()
        if outcome not in (RowFate.USED, RowFate.MERGED)
    ]


def _identified(records: Records, naming: Naming, account: Account) -> Iterator[tuple[int, str]]:
    for at, (name, line) in enumerate(zip(records.filled("gene"), records.lines, strict=True)):
        genes = naming(name)
        if len(genes) == 1:
            account.add(RowFate.USED, "", line, "")
            yield at, next(iter(genes))
        elif genes:
            account.add(RowFate.AMBIGUOUS, "the name fits several genes", line, name)
        else:
            account.add(RowFate.UNMAPPED, "no gene has this name", line, name)


def _statuses(records: Records) -> list[str]:
    """Each row's tier as first spelled, or NEGATIVE or WITHHELD."""
    written = [" ".join(normalize("NFKC", status).split()) for status in records.filled("status")]
    folded = [status.casefold() for status in written]
    others = set(folded) - RESERVED.keys()
    if NEGATIVE not in map(RESERVED.get, folded) and any(ANSWERS.get(status) is False for status in others):
        if odd := others - ANSWERS.keys():
            at = min(map(folded.index, odd))
            cause = (
                f"the status {quoted(written[at])} is neither true nor false; with tiers, write {NEGATIVE} for false"
            )
            raise InputError(cause, records.path, records.rows[at].line)
        return [RESERVED.get(status) or (ONLY_TIER if ANSWERS[status] else NEGATIVE) for status in folded]
    if len(others) > MOST_TIERS:
        raise InputError(f"over the limit of {MOST_TIERS} tiers; is the second column really a status?", records.path)
    if doubtful := [status for status in others if not could_be_a_tier(status)]:
        at = min(map(folded.index, doubtful))
        cause = f"the status {quoted(written[at])} would be a tier of positives; is it {NEGATIVE} or {WITHHELD}?"
        raise InputError(cause, records.path, records.rows[at].line)
    spellings = dict(RESERVED)
    return [spellings.setdefault(key, status) for key, status in zip(folded, written, strict=True)]


def _drop_titles(records: Records, account: Account, is_data: Callable[[list[str]], bool]) -> None:
    if not records.header:
        records.rows = below_titles(records.rows, account, is_data)
        if not records.rows:
            raise InputError("no row has a gene and a value beside it", records.path)


def _refuse_unnamed_columns(records: Records, expected: str) -> None:
    if not records.header and (wide := next((row for row in records.rows if any(row.cells[2:])), None)):
        cause = f"expected {expected}; with more columns, head those two {' and '.join(records.columns)}"
        raise InputError(cause, records.path, wide.line)


def _may_be_score(cell: str) -> bool:
    return is_value(cell, NOT_GIVEN) or not any(map(str.isalpha, cell))


def _is_cafa_line(row: Row) -> bool:
    return row.cells[0].partition(" ")[0] in CAFA_LINES
