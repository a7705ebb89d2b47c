"""Derive a prospective evaluation set from a later annotation snapshot."""

from pathlib import Path

import numpy as np

from anonymize.config import Snapshot
from anonymize.sets.knowledge import Knowledge
from anonymize.sources.annotations import Statement, read_later
from anonymize.sources.fingerprints import fingerprint
from scoring.built.private import Manifest, SetRecord
from scoring.core.sets import SetKind
from scoring.core.sparse import only_rows
from scoring.errors import InputError
from scoring.formats.account import Account
from scoring.formats.ontologies.read import read_ontology


class OlderSnapshotError(InputError):
    """What an older snapshot adds is what curators have since withdrawn, which must not pass for the truth."""


def account_titles(name: str) -> tuple[str, str]:
    return f"prospective set {name}", f"baseline of {name}"


def add_prospective_set(snapshot: Snapshot, known: Knowledge, private: Path, manifest: Manifest) -> None:
    """Write the set's file, and enter it in `manifest`, which the caller saves."""
    later = read_ontology(snapshot.ontology) if snapshot.ontology else known.ontology
    rules = snapshot.rules(known.rules)
    titles = account_titles(snapshot.name)
    accounts = [Account(titles[0], snapshot.file)]
    statements = read_later(snapshot.file, known.names, known.rows, later, rules, accounts[0])

    if not snapshot.surely_later:
        _check_later(snapshot, statements, known, rules.kept_codes())

    earlier = [(known.statements, known.rules.kept_codes())]
    if snapshot.baseline:
        accounts.append(Account(titles[1], snapshot.baseline))
        public = read_later(snapshot.baseline, known.names, known.rows, later, known.rules, accounts[1])
        earlier.append((public, known.rules.kept_codes() | rules.kept_codes()))
    # Under both ontologies, or a new edge between terms would pass for a new annotation.
    first, *others = (known.implied(*source, ontology) for source in earlier for ontology in {known.ontology, later})
    had = sum(others, first).sign()

    supported = known.by_evidence(statements, rules.kept_codes(), later)
    gained = {code: pairs - pairs.multiply(had) for code, pairs in supported.items()}
    gainers = sum((pairs.sum(axis=1) for pairs in gained.values()), np.zeros(len(known.aliases))) > 0
    if not gainers.any():
        raise InputError("no gene gained one of the challenge's terms; is this snapshot really later?", snapshot.file)
    known.write_set(private, snapshot.name, gained, only_rows(had, gainers))
    manifest["accounts"] += [account.summary() for account in accounts]
    manifest["sets"].append(
        SetRecord(
            name=snapshot.name,
            kind=SetKind.PROSPECTIVE,
            blind=snapshot.baseline is not None,
            fingerprint=fingerprint(snapshot),
        )
    )


def _check_later(snapshot: Snapshot, statements: set[Statement], known: Knowledge, codes: frozenset[str]) -> None:
    """By content, since many files have no dates. A file of only the new rows repeats little, and passes."""
    before, now = (
        {(gene, term) for gene, term, code in side if code in codes} for side in (known.statements, statements)
    )
    new, lacking = len(now - before), len(before - now)
    if 0 < new < min(lacking, len(now & before)):
        cause = (
            f"this looks older than the training annotations: it lacks {lacking:,} of their pairs and adds only {new:,}"
        )
        raise OlderSnapshotError(f"{cause}. If it is later all the same, set surely_later = true", snapshot.file)
