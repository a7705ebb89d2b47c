"""Write the report's index of genes, terms and predictions: one SQLite file, which `Browser` reads.

It holds nothing of a prospective set unless that is the judged one, so it can be shown while one is hidden.
"""

import sqlite3
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import closing
from itertools import count, repeat
from pathlib import Path
from typing import Any

import numpy as np

from scoring.report.entries import MeasuredEntries
from scoring.report.novelty import NOVELTIES, PriorAnnotations
from scoring.report.predictions import Candidate, TermPredictions

ALIAS_TIER = 2000
SCHEMA = """
PRAGMA journal_mode = OFF;
PRAGMA synchronous = OFF;
CREATE TABLE genes (key INTEGER PRIMARY KEY, id TEXT UNIQUE, symbol, alias TEXT UNIQUE, held_out);
CREATE TABLE terms (key INTEGER PRIMARY KEY, id TEXT UNIQUE, name, category, entry, known, confident, threshold,
                    positives, negatives, folded);
CREATE TABLE names (gene INTEGER, name, folded, tier, PRIMARY KEY (gene, name)) WITHOUT ROWID;
CREATE TABLE concepts (key INTEGER PRIMARY KEY, id TEXT, name);
CREATE TABLE direct (gene INTEGER, concept INTEGER, evidence, PRIMARY KEY (gene, concept, evidence)) WITHOUT ROWID;
CREATE TABLE known (term INTEGER, gene INTEGER, PRIMARY KEY (term, gene)) WITHOUT ROWID;
CREATE TABLE novelties (key INTEGER PRIMARY KEY, name);
CREATE TABLE predictions (term INTEGER, place INTEGER, gene INTEGER, calibrated, novelty INTEGER, hits, called,
                          PRIMARY KEY (term, place)) WITHOUT ROWID;
CREATE TABLE shortlist (term INTEGER, gene INTEGER);
CREATE TABLE curves (term INTEGER, colour INTEGER, entry, auc, p20r, placement,
                     PRIMARY KEY (term, colour)) WITHOUT ROWID;
"""


def write_index(
    path: Path,
    measured: MeasuredEntries,
    known: PriorAnnotations,
    predictions: Sequence[TermPredictions],
    shortlists: Mapping[str, list[Candidate]],
) -> None:
    built, release = measured.built, measured.release
    held_out = (~np.isin(np.arange(len(release.genes)), release.training_genes)).tolist()
    concepts = {term: known.ontology.terms[term] for _, term, _ in known.direct}
    tables: dict[str, Iterable[Sequence[Any]]] = {
        "genes": zip(count(), built.gene_ids, known.symbols, release.genes.names, held_out),
        "terms": _terms(measured, known, predictions),
        "names": ((gene, name, name.casefold(), tier) for gene, name, tier in _names(measured, known)),
        "concepts": ((key, term.id, term.name) for key, term in concepts.items()),
        "direct": known.direct,
        "known": zip(known.pairs.terms.tolist(), known.pairs.genes.tolist(), strict=True),
        "novelties": enumerate(NOVELTIES),
        "predictions": (
            (term, place, gene, *rest)
            for term, own in enumerate(predictions)
            for place, (gene, _, *rest) in enumerate(own.rows())
        ),
        "shortlist": ((one.term, one.gene) for picked in shortlists.values() for one in picked),
        "curves": _curves(measured),
    }
    with closing(sqlite3.connect(path)) as database, database:
        database.executescript(SCHEMA)
        for name, rows in tables.items():
            width = len(database.execute(f"SELECT * FROM {name}").description)
            database.executemany(f"INSERT OR IGNORE INTO {name} VALUES ({', '.join('?' * width)})", rows)
        database.execute("CREATE INDEX predictions_of_gene ON predictions (gene)")


def _names(measured: MeasuredEntries, known: PriorAnnotations) -> list[tuple[int, str, int]]:
    """In this order, a name that a gene has in several tiers keeps the best."""
    ids, aliases = zip(count(), measured.built.gene_ids, repeat(0)), enumerate(measured.release.genes.names)
    return sorted([*known.names, *ids, *((gene, alias, ALIAS_TIER) for gene, alias in aliases)])


def _terms(
    measured: MeasuredEntries, known: PriorAnnotations, predictions: Sequence[TermPredictions]
) -> Iterator[Sequence[Any]]:
    release = measured.release
    positives, negatives = measured.judged.counts(len(release.terms))
    about = zip(release.terms.names, release.term_names, release.term_categories, predictions, strict=True)
    for term, (id_, name, category, own) in enumerate(about):
        yield (
            *(term, id_, name, category, measured.chosen[category], len(known.genes_of(term)), own.confident),
            own.threshold[0] if own.threshold else None,
            *(int(positives[term]), int(negatives[term]), f"{id_} {name}".casefold()),
        )


def _curves(measured: MeasuredEntries) -> Iterator[Sequence[Any]]:
    """For each positive, best first, the negatives above it and tied with it: all that a curve needs."""
    for colour, (name, latest) in enumerate(measured.latest.items()):
        placement, results = latest.placement, latest.results[measured.judged.name]
        order = np.lexsort((-placement.scores, placement.pairs.terms))
        counts = np.column_stack([placement.above, placement.tied])[order].astype("<i4")
        terms, starts = np.unique(placement.pairs.terms, return_index=True)
        columns = (terms.tolist(), results["auc"].tolist(), results["p20r"].tolist(), np.split(counts, starts[1:]))
        for term, auc, p20r, own in zip(*columns, strict=False):
            if results.attempted[term]:
                yield term, colour, name, auc, p20r, own.tobytes()
