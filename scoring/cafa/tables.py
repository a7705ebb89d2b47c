"""Write cafaeval's result files, and the information accretion if it was computed here."""

from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path

import numpy as np

from scoring.cafa.evaluate import NamespaceCurves
from scoring.core.arrays import Floats
from scoring.files import whole_or_nothing
from scoring.formats.tables import as_text, write_table
from scoring.measures.per_gene.sweep import WEIGHTED, Norm, SweepRules, best_row

# `s_w` is this project's addition: cafaeval picks its best S without the weights.
OPTIMIZED = ("f", "f_w", "s", "s_w", "f_micro", "f_micro_w")


def write_tables(folder: Path, results: list[NamespaceCurves], rules: SweepRules) -> None:
    header = ["filename", "ns", "tau", *results[0].curves]

    def cells(result: NamespaceCurves, row: int, *more: float) -> list[str]:
        numbers = (rules.thresholds.values[row], *(values[row] for values in result.curves.values()), *more)
        texts = (f"{number:.{rules.thresholds.decimals}f}" for number in numbers)
        return [as_text(result.filename), as_text(result.namespace), *texts]

    def best(measure: str) -> Iterator[list[str]]:
        coverage = "cov" + WEIGHTED * measure.endswith(WEIGHTED)
        for result in results:
            if (row := best_row(result.curves, measure, rules.norm)) is not None:
                yield cells(result, row, result.curves[coverage][result.curves["n"] > 0].max())

    with ExitStack() as drafts:

        def draft(name: str) -> Path:
            return drafts.enter_context(whole_or_nothing(folder / f"evaluation_{name}.tsv"))

        every = (cells(result, row) for result in results for row in np.flatnonzero(result.curves["n"]).tolist())
        write_table(draft("all"), header, every)
        for measure in OPTIMIZED:
            if measure in header:
                write_table(draft(f"best_{measure}"), [*header, "cov_max"], best(measure))


def summary(results: list[NamespaceCurves], norm: Norm) -> Iterator[str]:
    for name, namespace, curves in results:
        titles = {"f": "Fmax", "f_w": "weighted Fmax", "s_w": "Smin"} if "f_w" in curves else {"f": "Fmax"}
        rows = {measure: best_row(curves, measure, norm) for measure in titles}
        values = [f"{titles[measure]} {curves[measure][row]:.3f}" for measure, row in rows.items() if row is not None]
        yield f"{name}, {namespace}: {', '.join(values) or 'no counted score reaches a threshold'}"


def write_accretion(path: Path, ids: list[str], bits: Floats) -> None:
    """Without a header, so that cafaeval reads it too."""
    with whole_or_nothing(path) as draft:
        draft.write_text("".join(f"{id_}\t{value}\n" for id_, value in zip(ids, bits.tolist(), strict=True)), "utf-8")
