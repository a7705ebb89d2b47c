"""Curators' verdicts on predictions, and the precision that they imply."""

import hashlib
from collections import Counter
from collections.abc import Iterable
from typing import Any

from django.core.cache import cache
from django.utils import timezone

from challenge.accounts.models import User
from challenge.audit.log import record
from challenge.challenges.models import Challenge
from challenge.refusal import Refused
from challenge.reports.models import Verdict

Mark = Verdict.Mark
Row = dict[str, Any]
CLAIM_SECONDS = 30 * 60


def confirmed_genes(challenge: Challenge, term: str) -> list[str]:
    """The real ids of the genes that curators marked true for the term."""
    return list(challenge.verdicts.filter(term=term, mark=Mark.TRUE).values_list("gene", flat=True))


def give_verdict(
    challenge: Challenge, curator: User, gene: str, term: str, mark: str, reference: str, note: str = ""
) -> Verdict:
    """It replaces any earlier verdict on the pair."""
    if mark != Mark.UNKNOWN and not reference:
        raise Refused(f"Give the reference by which this prediction is {mark}.", 400)
    fields = {"mark": mark, "reference": reference, "note": note, "curator": curator, "marked_at": timezone.now()}
    with challenge.locked():
        verdict, _ = challenge.verdicts.update_or_create(gene=gene, term=term, defaults=fields)
        record(challenge, curator, "gave a verdict", "; ".join(filter(None, (str(verdict), reference, note))))
    return verdict


def with_verdicts(challenge: Challenge, predictions: list[Row]) -> list[Row]:
    verdicts = challenge.verdicts.filter(term__in={row["term"] for row in predictions}).select_related("curator")
    found = {
        (one.gene, one.term): {"verdict": one.mark, "reference": one.reference, "curator": one.given_by}
        for one in verdicts
    }
    none = {"verdict": "", "reference": "", "curator": ""}
    return [row | found.get((row["gene"], row["term"]), none) for row in predictions]


def claim(challenge: Challenge, curator: User, gene: str, term: str) -> str:
    """Note that a curator has this pair open. Returns the address of another who opened it first, if any."""
    holder = cache.get_or_set(_claim_key(challenge, gene, term), curator.email, CLAIM_SECONDS)
    return "" if holder == curator.email else str(holder)


def unjudged_for(
    curator: User, challenge: Challenge, shortlist: list[Row], gene: str = "", term: str = ""
) -> list[Row]:
    """The rest of the shortlist that has no verdict, going round from this pair. What others have open comes last."""
    rows = with_verdicts(challenge, shortlist)
    at = next((at for at, row in enumerate(rows) if (row["gene"], row["term"]) == (gene, term)), None)
    rest = [row for row in (rows if at is None else rows[at + 1 :] + rows[:at]) if not row["verdict"]]
    by_key = {_claim_key(challenge, row["gene"], row["term"]): row for row in rest}
    holders = cache.get_many(by_key)
    return [by_key[key] for key in sorted(by_key, key=lambda key: holders.get(key, curator.email) != curator.email)]


def _claim_key(challenge: Challenge, gene: str, term: str) -> str:
    return "judging-" + hashlib.sha256(repr((challenge.pk, gene, term)).encode()).hexdigest()


def precision_range(marks: Iterable[str]) -> Row:
    """Over the predictions with a verdict: the unknown ones count as false at the low end, and true at the high."""
    counts = Counter(marks)
    judged, supported = sum(counts[mark] for mark in Mark.values), counts[Mark.TRUE] + counts[Mark.LIKELY]
    return {
        "predictions": counts.total(),
        "judged": judged,
        "supported": supported,
        "unknown": counts[Mark.UNKNOWN],
        "low": supported / judged if judged else None,
        "high": (supported + counts[Mark.UNKNOWN]) / judged if judged else None,
    }
