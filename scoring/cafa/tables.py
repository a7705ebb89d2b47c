"""cafaeval's result tables and their files, and the information accretion if it was computed here."""

from collections.abc import Iterator, Mapping
from contextlib import ExitStack
from pathlib import Path

import numpy as np

from scoring.cafa.evaluate import NamespaceCurves
from scoring.core.arrays import Floats
from scoring.files import whole_or_nothing
from scoring.formats.tables import OutputTable, as_text, write_table
from scoring.measures.per_gene.sweep import WEIGHTED, Norm, SweepRules, best_row

KEYS = ("filename", "ns", "tau")
# `s_w` is this project's addition: cafaeval picks its best S without the weights.
OPTIMIZED = ("f", "f_w", "s", "s_w", "f_micro", "f_micro_w")


def result_tables(results: list[NamespaceCurves], rules: SweepRules) -> tuple[OutputTable, dict[str, OutputTable]]:
    """A row for each threshold that some prediction reaches, and the best rows by each measure."""
    header, every = [*KEYS, *results[0].curves], []
    best: dict[str, list[list[str | float]]] = {measure: [] for measure in OPTIMIZED if measure in header}
    for name, namespace, curves in results:
        numbers, reached = np.column_stack([rules.thresholds.values, *curves.values()]), curves["n"] > 0
        every += [[name, namespace, *row] for row in numbers[reached].tolist()]
        for measure, rows in best.items():
            if (row := best_row(curves, measure, rules.norm)) is not None:
                coverage = curves["cov" + WEIGHTED * measure.endswith(WEIGHTED)]
                rows.append([name, namespace, *numbers[row], coverage[reached].max()])
    return OutputTable(header, every), {name: OutputTable([*header, "cov_max"], rows) for name, rows in best.items()}


def write_tables(folder: Path, every: OutputTable, best: Mapping[str, OutputTable], decimals: int) -> None:
    """All of them, or none."""
    with ExitStack() as drafts:
        for name, (header, rows) in {"all": every, **{f"best_{key}": table for key, table in best.items()}}.items():
            texts = ([as_text(one) if isinstance(one, str) else f"{one:.{decimals}f}" for one in row] for row in rows)
            write_table(drafts.enter_context(whole_or_nothing(folder / f"evaluation_{name}.tsv")), header, texts)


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
