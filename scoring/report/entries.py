"""Read each entry once, and keep all that the report needs of it."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from scoring.built.entries import read_entry
from scoring.built.private import BuiltChallenge
from scoring.built.release import Release
from scoring.core.arrays import Bools, Floats, Ints
from scoring.core.sets import EvaluationSet, SetKind
from scoring.leaderboard.score_files import entry_names, measure_all
from scoring.leaderboard.standings import coverage
from scoring.measures.names import ALL_TERMS, LEAST_COVERAGE
from scoring.measures.per_term.placement import Placement, place_positives
from scoring.measures.per_term.results import TermResults, measure

SUBSETS = 5
HALVINGS = 5
ROWS_AT_ONCE = 256


class ReportEntry(NamedTuple):
    name: str
    rounds: tuple[int, ...]
    """Those in which this file counts. An entrant's other files have the same name."""
    open: Callable[[], AbstractContextManager[Path]]


def entries_of_files(files: Iterable[Path], first: Sequence[Path] = ()) -> list[ReportEntry]:
    rounds = [first, files] if first else [files]
    return [
        ReportEntry(name, (number,), partial(_as_it_is, file))
        for number, own in enumerate(rounds, 1)
        for name, file in entry_names(own).items()
    ]


def _as_it_is(file: Path) -> AbstractContextManager[Path]:
    return nullcontext(file)


@dataclass(frozen=True)
class LatestEntry:
    """An entrant's most recent file."""

    results: dict[str, TermResults]
    coverage: dict[str, float]
    placement: Placement
    """Of the held-out positives."""
    subsets: list[TermResults]
    halves: list[Floats]
    """The P20R of every term on each half of the held-out genes. Halves 2k and 2k + 1 complete each other."""

    def is_partial(self, category: str) -> bool:
        return self.coverage[category] < LEAST_COVERAGE


@dataclass
class MeasuredEntries:
    """All entries of a challenge, measured."""

    built: BuiltChallenge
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

    def values(self, name: str, measure_name: str, set_name: str = SetKind.HELD_OUT) -> Floats:
        """A measure of an entrant's latest file on every term."""
        return by_term(self.built.sets[set_name], self.latest[name].results[set_name], measure_name)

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
    built: BuiltChallenge, entries: Sequence[ReportEntry], progress: Callable[[str], None]
) -> MeasuredEntries:
    release, held_out, training = built.release, built.sets[SetKind.HELD_OUT], built.sets[SetKind.TRAINING]
    random = np.random.default_rng(0)
    halves = [half for _ in range(HALVINGS) for half in _parts(held_out, 2, random)]
    measured = MeasuredEntries(
        built, _parts(training, SUBSETS, random), np.zeros((len(release.terms), len(release.genes)))
    )
    last = {entry.name: entry for entry in sorted(entries, key=lambda entry: max(entry.rounds))}

    def take(entry: ReportEntry, path: Path) -> None:
        predictions = read_entry(path, release)
        scores = _term_by_term(predictions.dense())
        on = partial(measure, scores, predictions.attempted)
        is_last = entry is last[entry.name]
        results = {
            name: measure_all(predictions.scores, predictions.attempted, release, truth)
            for name, truth in built.sets.items()
            if is_last or truth is not training
        }
        for number in entry.rounds:
            measured.rounds.setdefault(number, {})[entry.name] = results
        if is_last:
            measured.latest[entry.name] = LatestEntry(
                results,
                coverage(release, predictions.attempted),
                place_positives(scores, held_out),
                list(map(on, measured.subsets)),
                [by_term(half, on(half), "p20r") for half in halves],
            )
            _adopt_where_best(measured, entry.name, scores)

    for entry in entries:
        progress(f"Scoring {entry.name}")
        with entry.open() as path:
            take(entry, path)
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


def _adopt_where_best(measured: MeasuredEntries, name: str, scores: np.ndarray[Any, Any]) -> None:
    """Keeping the best so far spares a second reading of any file."""
    p20r = {rival: measured.values(rival, "p20r") for rival in measured.latest}
    won = [category for category in measured.categories if measured.best(p20r, category) == name]
    measured.chosen |= dict.fromkeys(won, name)
    for term in np.flatnonzero(np.isin(measured.release.term_categories, won)):
        measured.unified[term] = scores[:, term]


def _term_by_term(scores: np.ndarray[Any, Any]) -> np.ndarray[Any, Any]:
    """The same matrix with each term's scores together in memory, which pays as it is read many times."""
    if scores.flags.f_contiguous:
        return scores
    copy = np.empty(scores.shape, scores.dtype, order="F")
    for start in range(0, len(scores), ROWS_AT_ONCE):
        copy[start : start + ROWS_AT_ONCE] = scores[start : start + ROWS_AT_ONCE]
    return copy
