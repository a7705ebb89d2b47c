"""Evaluate a folder of prediction files against a ground truth, as cafaeval does."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from scoring.core.annotations import DirectAnnotations
from scoring.core.arrays import Bools, Floats, Ints, Pairs
from scoring.core.axis import UNKNOWN
from scoring.core.graph import Grid
from scoring.core.ontology import Branch, Ontology
from scoring.errors import InputError
from scoring.formats.cafa_inputs import log
from scoring.formats.predictions.cafa import CafaPolicy, ScoredRows, read_cafa
from scoring.measures.per_gene.sweep import PLAIN, WEIGHTED, Benchmark, Curves, SweepRules, sweep


@dataclass(frozen=True)
class Evaluation:
    ontology: Ontology
    truth: DirectAnnotations
    rules: SweepRules
    accretion: Floats | None = None
    known: DirectAnnotations | None = None
    terms_of_interest: Bools | None = None
    no_orphans: bool = False
    max_terms: int | None = None


class NamespaceCurves(NamedTuple):
    filename: str
    namespace: str
    curves: Curves


class JudgedBranch(NamedTuple):
    branch: Branch
    slots: np.ndarray[Any, Any]
    """Each target's number in the benchmark, if it has truth in this branch."""
    benchmark: Benchmark


def prediction_files(folder: Path) -> dict[str, Path]:
    """Every file below the folder, named by its path with `_` for `/`. Hidden ones are not predictions."""
    if folder.is_file():
        return {folder.name: folder}
    named: dict[str, Path] = {}
    for path in sorted(folder.rglob("*")):
        parts = path.relative_to(folder).parts
        if not path.is_file() or any(part.startswith(".") for part in parts):
            continue
        if (other := named.setdefault(name := "_".join(parts), path)) != path:
            raise InputError(f"{other} and {path} would both be called {name!r}; rename one")
    if not named:
        raise InputError("this folder holds no prediction file" if folder.is_dir() else "no such folder", folder)
    return dict(sorted(named.items()))


def evaluate(evaluation: Evaluation, files: dict[str, Path]) -> list[NamespaceCurves]:
    """By file and then by namespace, for those where the file has a score."""
    targets = {gene: at for at, gene in enumerate(sorted(set(evaluation.truth.genes)))}
    cut = evaluation.max_terms is not None
    to_levels = None if cut else evaluation.rules.thresholds.levels
    policy = CafaPolicy(evaluation.ontology, targets, to_levels)
    results = []
    with ThreadPoolExecutor(1) as pool:
        # Reading a file leaves the interpreter idle for long enough to propagate the truth meanwhile.
        judged = pool.submit(_benchmarks, evaluation, targets).result
        for name, path in files.items():
            rows = read_cafa(path, policy, evaluation.rules.map)
            results += [NamespaceCurves(name, *each) for each in _branch_curves(evaluation, rows, judged(), path)]
            # Or two files would be in memory at once.
            del rows
    if not results:
        raise InputError("no prediction file has a row of a ground truth target, an ontology term and a score")
    return results


def _benchmarks(evaluation: Evaluation, targets: dict[str, int]) -> list[JudgedBranch]:
    found = []
    for branch in evaluation.ontology.branches:
        if genes := evaluation.truth.genes_in(branch):
            slots = np.array([genes.get(target, UNKNOWN) for target in targets], np.int32)
            found.append(JudgedBranch(branch, slots, _benchmark(evaluation, branch, genes)))
            log.info(f"Ground truth: {branch.namespace}, {len(genes):,} targets")
    return found


def _branch_curves(
    evaluation: Evaluation, scored: ScoredRows, judged: list[JudgedBranch], path: Path
) -> Iterator[tuple[str, Curves]]:
    if not scored.values.any():
        log.warning(f"{path}: no score above 0 for a target of the ground truth and a term of the ontology")
    for branch, slots, benchmark in judged:
        own = scored.take(np.flatnonzero(branch.holds(scored.terms)))
        own = ScoredRows(slots.take(own.targets), own.terms - branch.first, own.values)
        if (own.targets == UNKNOWN).any():
            own = own.take(own.targets != UNKNOWN)
        if len(own.terms):
            log.info(f"{path}: {branch.namespace}, {len(own.terms):,} scores")
            if evaluation.max_terms is not None:
                own = _best_terms(own, evaluation.max_terms)
                own = own._replace(values=evaluation.rules.thresholds.levels(own.values))
            yield branch.namespace, _curves(benchmark, own, evaluation.rules)


def _benchmark(evaluation: Evaluation, branch: Branch, genes: dict[str, int]) -> Benchmark:
    graph, wanted = branch.graph, evaluation.terms_of_interest
    positives, known = graph.implied(evaluation.truth.pairs_in(branch, genes)), Pairs.of([], [])
    if evaluation.known is not None:
        known = graph.implied(evaluation.known.pairs_in(branch, genes))
        keys, known_keys = (pairs.terms * len(genes) + pairs.genes for pairs in (positives, known))
        positives = positives.where(~np.isin(keys, known_keys, assume_unique=True))
    counted = np.ones(graph.size) if wanted is None else wanted[branch.span].astype(np.float64)
    # As in cafaeval, the weights alone decide what a root counts for in the weighted measures.
    weightings = {PLAIN: counted * ~graph.roots if evaluation.no_orphans else counted}
    if evaluation.accretion is not None:
        weightings[WEIGHTED] = counted * evaluation.accretion[branch.span]
    return Benchmark(
        graph, len(genes), positives, known, weightings, wanted is not None or evaluation.known is not None
    )


def _best_terms(scored: ScoredRows, most: int) -> ScoredRows:
    """Each target's highest scores. Among equal ones the lowest term id stays, whatever the file's order."""
    crowded = (np.bincount(scored.targets) > most).take(scored.targets)
    rows = scored.take(crowded)
    rows = rows.take(np.lexsort((-rows.values, rows.terms, rows.targets)))
    rows = rows.take((np.diff(rows.targets, prepend=-1) != 0) | (np.diff(rows.terms, prepend=-1) != 0))
    rows = rows.take(np.lexsort((-rows.values, rows.targets)))
    best = rows.take(np.arange(len(rows.targets)) - np.searchsorted(rows.targets, rows.targets) < most)
    return ScoredRows(*map(np.concatenate, zip(scored.take(~crowded), best, strict=True)))


def _curves(benchmark: Benchmark, levels: ScoredRows, rules: SweepRules) -> Curves:
    used = benchmark.graph.above(levels.terms, benchmark.positives.terms)
    benchmark, rows = benchmark.among(used), np.cumsum(used) - 1
    width = benchmark.block_width(rules.thresholds)
    blocks = levels.targets // width
    if (blocks[1:] < blocks[:-1]).any():
        # NumPy sorts 16-bit keys in linear time.
        order: Ints = np.argsort(blocks.astype(np.min_scalar_type(benchmark.gene_count // width)), kind="stable")
        levels, blocks = levels.take(order), blocks[order]
    edges = np.searchsorted(blocks, np.arange(benchmark.gene_count // width + 2, dtype=blocks.dtype))

    def enter_levels(grid: Grid, start: int) -> None:
        own = levels.take(slice(edges[start // width], edges[start // width + 1]))
        # A pair that is listed twice, perhaps once under a merged id, keeps its higher score.
        np.maximum.at(grid.reshape(-1), rows.take(own.terms) * width + (own.targets - start), own.values)

    return sweep(benchmark, enter_levels, rules)
