"""Gene lists from outside the challenge, and their overlap with a term's predictions."""

from typing import Any

from django.core.files import File

from challenge.accounts.models import User
from challenge.audit.log import record
from challenge.challenges.models import Challenge
from challenge.refusal import Refused
from challenge.reports.models import OutsideList
from challenge.storage.files import load_json, local_copy, own_name, store_json
from scoring.errors import InputError
from scoring.report.browser import Browser, Row
from scoring.report.gene_lists import GeneList, read_gene_list
from scoring.report.overlap import overlap

# A list is read while its sender waits.
MOST_BYTES = 5 << 20
MOST_LISTS = 10


def add_outside_list(
    challenge: Challenge, actor: User, browser: Browser, term: str, title: str, file: File[Any]
) -> tuple[OutsideList, GeneList]:
    if file.size > MOST_BYTES:
        raise Refused(f"A gene list may have at most {MOST_BYTES >> 20} MiB.", 413)
    try:
        with local_copy(own_name(file), file) as path:
            genes = read_gene_list(path, browser)
    except InputError as error:
        raise Refused(str(error), 400) from None
    stored_name = store_json("outside-lists", genes)
    with challenge.locked():
        titles = list(challenge.outside_lists.filter(term=term).values_list("title", flat=True))
        if title in titles or len(titles) >= MOST_LISTS:
            raise Refused(f"A term has up to {MOST_LISTS} lists, each with its own title. Remove one first.")
        added = challenge.outside_lists.create(term=term, title=title, stored_name=stored_name)
        record(challenge, actor, "added an outside gene list", added)
    return added, genes


def remove_outside_list(outside: OutsideList, actor: User) -> None:
    with outside.challenge.locked():
        record(outside.challenge, actor, "removed an outside gene list", outside)
        outside.delete()


def overlap_rows(challenge: Challenge, browser: Browser, term: Row) -> list[Row]:
    rows = []
    for outside in challenge.outside_lists.filter(term=term["id"]):
        found = overlap(browser, term, load_json(outside.stored_name))
        rows.append(
            {"id": outside.pk, "title": outside.title, **found._asdict(), "expected": found.expected, "p": found.p}
        )
    return rows
