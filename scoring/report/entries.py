"""Read each entry once, and keep all that the report needs of it."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np

from scoring.built.entries import read_entry
from scoring.built.private import BuiltChallenge
from scoring.built.release import Release
from scoring.core.arrays import Bools, Floats, Ints
from scoring.core.predictions import Predictions
from scoring.core.sets import EvaluationSet, SetKind
from scoring.leaderboard.score_files import entry_names, measure_all
from scoring.leaderboard.standings import coverage
from scoring.measures.names import ALL_TERMS, LEAST_COVERAGE
from scoring.measures.per_term.placement import Placement, place_positives
from scoring.measures.per_term.results import TermResults, measure

SUBSETS = 5
HALVINGS = 5


class ReportEntry(NamedTuple):
    name: str
    rounds: tuple[int, ...]
    """Those in which this file counts. An entrant's other files have the same name."""
    read: Callable[[], Predictions]


def entries_of_files(release: Release, files: Iterable[Path], first: Sequence[Path] = ()) -> list[ReportEntry]:
    rounds = [first, files] if first else [files]
    return [
        ReportEntry(name, (number,), partial(read_entry, file, release))
        for number, own in enumerate(rounds, 1)
        for name, file in entry_names(own).items()
    ]


@dataclass(frozen=True)
class LatestEntry:
    """An entrant's most recent file."""

    results: dict[str, TermResults]
    coverage: dict[str, float]
    placement: Placement
    """Of the judged positives."""
    subsets: list[TermResults]
    halves: list[Floats]
    """The P20R of every term on each half of the judged genes. Halves 2k and 2k + 1 complete each other."""

    def is_partial(self, category: str) -> bool:
        return self.coverage[category] < LEAST_COVERAGE


@dataclass
class MeasuredEntries:
    """All entries of a challenge, measured."""

    built: BuiltChallenge
    judged: EvaluationSet
    """The set that the analyses are about."""
    subsets: list[EvaluationSet]
    unified: Floats
    """Terms × genes: in each category the scores of its chosen entry, as they were submitted."""
    chosen: dict[str, str] = field(default_factory=dict)
    rounds: dict[int, dict[str, dict[str, TermResults]]] = field(default_factory=dict)
    """By round, entrant and set."""
    latest: dict[str, LatestEntry] = field(default_factory=dict)

    @property
    def release(self) -> Release:
        return self.built.release

    @property
    def categories(self) -> list[str]:
        return [name for name in self.release.category_masks if name != ALL_TERMS]

    @property
    def names(self) -> list[str]:
        """Every entrant, in the order that gives each its colour."""
        return list(self.latest)

    @property
    def judged_heading(self) -> str:
        """The judged set's name at the start of a sentence or a label."""
        return self.judged.name[0].upper() + self.judged.name[1:]

    @property
    def judged_column(self) -> str:
        """The judged set's name within the name of a column."""
        return self.judged.name.replace("-", "_")

    def values(self, name: str, measure_name: str, set_name: str = "") -> Floats:
        """A measure of an entrant's latest file on every term, by default on the judged set."""
        set_name = set_name or self.judged.name
        return by_term(self.built.sets[set_name], self.latest[name].results[set_name], measure_name)

    def attempted(self, name: str) -> Bools:
        return self.latest[name].results[self.judged.name].attempted

    def counted_terms(self, name: str) -> Bools:
        """The terms of the categories in which the entrant is not partial."""
        return np.array([not self.latest[name].is_partial(category) for category in self.release.term_categories])

    def best(self, p20r: Mapping[str, Floats], category: str) -> str:
        """The entry with the highest mean, a partial one only if all are, and the first of equals.

        Where no term of the category can be scored, the mean over all terms decides.
        """

        def merit(name: str) -> tuple[bool, float]:
            own = p20r[name][self.release.category_masks[category]]
            return not self.latest[name].is_partial(category), mean_of(p20r[name] if np.isnan(own).all() else own)

        return max(p20r, key=merit)


def measure_entries(
    built: BuiltChallenge, judged: EvaluationSet, entries: Sequence[ReportEntry], progress: Callable[[str], None]
) -> MeasuredEntries:
    release, training = built.release, built.sets[SetKind.TRAINING]
    random = np.random.default_rng(0)
    halves = [half for _ in range(HALVINGS) for half in _parts(judged, 2, random)]
    measured = MeasuredEntries(
        built, judged, _parts(training, SUBSETS, random), np.zeros((len(release.terms), len(release.genes)))
    )
    last = {entry.name: entry for entry in sorted(entries, key=lambda entry: max(entry.rounds))}

    def take(entry: ReportEntry) -> None:
        predictions = entry.read()
        scores, attempted = predictions.scores, predictions.attempted
        on = partial(measure, scores, attempted)
        is_last = entry is last[entry.name]
        results = {
            name: measure_all(scores, attempted, release, truth)
            for name, truth in built.sets.items()
            if is_last or truth is not training
        }
        for number in entry.rounds:
            measured.rounds.setdefault(number, {})[entry.name] = results
        if is_last:
            measured.latest[entry.name] = LatestEntry(
                results,
                coverage(release, attempted),
                place_positives(scores, judged),
                list(map(on, measured.subsets)),
                [by_term(half, on(half), "p20r") for half in halves],
            )
            _adopt_where_best(measured, entry.name, predictions)

    for entry in entries:
        progress(f"Scoring {entry.name}")
        take(entry)
    return measured


def by_term(truth: EvaluationSet, results: TermResults, measure_name: str) -> Floats:
    """One value for each of the release's terms, NaN where the set cannot score it."""
    values = np.full(len(results.attempted), np.nan)
    values[truth.scorable_terms(len(values))] = results[measure_name]
    return values


def mean_of(values: Floats) -> float:
    """Of the numbers that are there; NaN, and no warning, if there are none."""
    present = np.sort(values[~np.isnan(values)])
    return float(present.mean()) if len(present) else np.nan


def restricted(truth: EvaluationSet, genes: Ints) -> EvaluationSet:
    positives, left_out = (pairs.where(np.isin(pairs.genes, genes)) for pairs in (truth.positives, truth.left_out))
    return replace(truth, genes=np.sort(genes), positives=positives, left_out=left_out)


def _parts(truth: EvaluationSet, count: int, random: np.random.Generator) -> list[EvaluationSet]:
    return [restricted(truth, genes) for genes in np.array_split(random.permutation(truth.genes), count)]


def _adopt_where_best(measured: MeasuredEntries, name: str, predictions: Predictions) -> None:
    """Keeping the best so far spares a second reading of any file."""
    p20r = {rival: measured.values(rival, "p20r") for rival in measured.latest}
    won = [category for category in measured.categories if measured.best(p20r, category) == name]
    measured.chosen |= dict.fromkeys(won, name)
    for term in np.flatnonzero(np.isin(measured.release.term_categories, won)).tolist():
        measured.unified[term] = predictions.of_term(term)
