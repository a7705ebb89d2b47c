"""Count true and false predictions at every threshold at once.

Each score is reduced to its level, so one histogram for each gene replaces a pass for each threshold.
"""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from threading import Semaphore
from typing import Literal, NamedTuple

import numpy as np

from scoring.core.arrays import Bools, Floats, Ints, Pairs
from scoring.core.graph import CELLS_AT_ONCE, Graph, Grid
from scoring.measures.per_gene.thresholds import Thresholds
from scoring.threads import threaded_map

Norm = Literal["cafa", "pred", "gt"]
Curves = dict[str, Floats]
"""One value for each threshold, under cafaeval's column names. Those of weighted measures end in `_w`."""
EnterLevels = Callable[[Grid, int], None]
"""Puts the levels of the genes from a given one on into a grid of zeros."""

PLAIN, WEIGHTED = "", "_w"
COLUMNS = ("n", "tp", "fp", "fn", "pr", "rc", "cov", "mi", "ru", "f", "s", "pr_micro", "rc_micro", "f_micro")
# Few enough cells that their indices stay in the processor's cache while they are counted.
CELLS_COUNTED_AT_ONCE = 1 << 18
WIDEST_BLOCK = 512


@dataclass(frozen=True)
class Benchmark:
    """What predictions are judged against in one branch. Genes and terms are numbered from zero."""

    graph: Graph
    gene_count: int
    positives: Pairs
    """Propagated, and without the known pairs."""
    known: Pairs
    """Pairs that are neither right nor wrong."""
    weightings: dict[str, Floats]
    """Each term's weight, by the ending of the measures' names. A term that does not count weighs 0."""
    partial: bool
    """Whether a gene whose positives weigh nothing is left out, as under partial knowledge."""

    def among(self, kept: Bools) -> Benchmark:
        """On fewer terms, which must include those of the positives."""
        renumbered, known = np.cumsum(kept) - 1, self.known.where(kept[self.known.terms])
        positives, known = (Pairs(pairs.genes, renumbered[pairs.terms]) for pairs in (self.positives, known))
        weightings = {ending: weights[kept] for ending, weights in self.weightings.items()}
        return Benchmark(self.graph.among(kept), self.gene_count, positives, known, weightings, self.partial)

    def block_width(self, thresholds: Thresholds) -> int:
        """How many genes are worked on together. A power of two, so that a cell's place splits by shifts."""
        most = min(WIDEST_BLOCK, CELLS_AT_ONCE // max(self.graph.size, 16 * len(thresholds)))
        return 1 << max(most.bit_length() - 1, 0)


class SweepRules(NamedTuple):
    thresholds: Thresholds
    fill: bool = False
    norm: Norm = "cafa"
    threads: int = 0
    """At most this many; 0 for one on each core."""

    def map[Item, Returned](self, work: Callable[[Item], Returned], items: Iterable[Item]) -> Iterator[Returned]:
        if not self.threads:
            return threaded_map(work, items)
        permits = Semaphore(self.threads)

        def permitted(item: Item) -> Returned:
            with permits:
                return work(item)

        return threaded_map(permitted, items)


class CountedBlock(NamedTuple):
    """Some genes' predictions after propagation. The histograms are weightings × genes × levels."""

    right: Floats
    wrong: Floats
    positive_levels: Grid


def count_blocks[Summary](
    benchmark: Benchmark, enter_levels: EnterLevels, rules: SweepRules, summarize: Callable[[CountedBlock], Summary]
) -> list[Summary]:
    """Each block of genes is summarized by the thread that counted it, so only a few are held at once."""
    width = benchmark.block_width(rules.thresholds)
    weightings = [None if (weights == 1).all() else weights for weights in benchmark.weightings.values()]
    histograms = Histograms(width, len(rules.thresholds), weightings)
    benchmark.graph.layers  # noqa: B018 (worked out once, before the threads ask)

    def count(start: int) -> Summary:
        grid = np.zeros((benchmark.graph.size, width), rules.thresholds.dtype)
        enter_levels(grid, start)
        benchmark.graph.propagate(grid, fill=rules.fill)
        cells, true = grid.reshape(-1), _places(benchmark.positives, start, width)
        right, positive_levels = histograms.of(cells, true), cells[true]
        cells[true] = cells[_places(benchmark.known, start, width)] = 0
        wrong = np.zeros_like(right)
        step = max(CELLS_COUNTED_AT_ONCE, 4 * right[0].size)
        for first in range(0, len(cells), step):
            wrong += histograms.of(cells, np.flatnonzero(cells[first : first + step] > 1) + first)
        return summarize(CountedBlock(right, wrong, positive_levels))

    return list(rules.map(count, range(0, benchmark.gene_count, width)))


def sweep(benchmark: Benchmark, enter_levels: EnterLevels, rules: SweepRules) -> Curves:
    def block_sums(block: CountedBlock) -> Floats:
        right, wrong, _ = block
        if benchmark.partial:
            wrong *= right.any(axis=2, keepdims=True)
        return np.array(list(map(_sums, right, wrong, strict=True)))

    totals = np.sum(count_blocks(benchmark, enter_levels, rules, block_sums), axis=0)
    curves: Curves = {}
    for (ending, weights), sums in zip(benchmark.weightings.items(), totals, strict=True):
        with_truth = np.bincount(benchmark.positives.genes[weights[benchmark.positives.terms] > 0])
        genes = int(np.count_nonzero(with_truth)) if benchmark.partial else benchmark.gene_count
        curves |= curves_of(sums, genes, rules.norm, ending)
    return curves


class Histograms(NamedTuple):
    width: int
    threshold_count: int
    weightings: list[Floats | None]

    def of(self, cells: Grid, places: Ints) -> Floats:
        """Weightings × genes × levels: the weight of the cells at those places."""
        levels = self.threshold_count + 2
        bins, terms = (places & (self.width - 1)) * levels, places >> (self.width.bit_length() - 1)
        bins += cells.take(places)
        weights = (None if each is None else each.take(terms) for each in self.weightings)
        sums = [np.bincount(bins, each, self.width * levels) for each in weights]
        return np.array(sums, np.float64).reshape(len(sums), self.width, levels)


def best_row(curves: Curves, measure: str, norm: Norm = "cafa") -> int | None:
    """The lowest threshold with the highest F or the lowest S, among those that some prediction reaches."""
    # With nothing predicted, `pred` has no mean, and its stand-in of 0 must not pass for the lowest S.
    rows = np.flatnonzero(curves["n_w" if (measure, norm) == ("s_w", "pred") else "n"])
    if not len(rows):
        return None
    # Rounded, so that the order of a sum does not choose between equal values.
    values = curves[measure][rows].round(12)
    return int(rows[values.argmin() if measure.startswith("s") else values.argmax()])


def _places(pairs: Pairs, start: int, width: int) -> Ints:
    inside = pairs.where((pairs.genes >= start) & (pairs.genes < start + width))
    return inside.terms * width + inside.genes - start


def _sums(right: Floats, wrong: Floats) -> Floats:
    """From two histograms of genes × levels, the sums over genes of n, tp, fp, fn, precision and recall."""
    # Nothing is subtracted, so no rounding error can pass for a prediction.
    tp, fp = (np.cumsum(histogram[:, :1:-1], axis=1) for histogram in (right, wrong))
    predicted, missed = tp + fp, np.cumsum(right.sum(axis=0))[1:-1]
    precision, recall = ratio(tp, predicted), ratio(tp, right.sum(axis=1, keepdims=True))
    sums = [each.sum(axis=0)[::-1] for each in (predicted > 0, tp, fp, precision, recall)]
    return np.array([*sums[:3], missed, *sums[3:]])


def curves_of(sums: Floats, gene_count: int, norm: Norm, ending: str) -> Curves:
    """`sums` are those over genes of n, tp, fp, fn, precision and recall, at each threshold."""
    n, genes = sums[0], np.full_like(sums[0], gene_count)
    tp, fp, fn, _, recall = ratio(sums[1:], n if norm == "pred" else genes)
    precision = ratio(sums[4], genes if norm == "gt" else n)
    micro = ratio(tp, tp + fp), ratio(tp, tp + fn)
    f, s = _harmonic_mean(precision, recall), np.hypot(fn, fp)
    values = [n, tp, fp, fn, precision, recall, ratio(n, genes), fp, fn, f, s, *micro, _harmonic_mean(*micro)]
    return {name + ending: curve for name, curve in zip(COLUMNS, values, strict=True)}


def _harmonic_mean(first: Floats, second: Floats) -> Floats:
    return ratio(2 * first * second, first + second)


def ratio(above: Floats, below: Floats) -> Floats:
    """0 where there is nothing to divide by."""
    quotient: Floats = above / np.where(below > 0, below, np.inf)
    return quotient
