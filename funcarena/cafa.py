"""cafaeval's Python functions, with its arguments and its DataFrames."""

from collections.abc import Mapping
from pathlib import Path
from typing import Literal

lazy import pandas as pd

from challenge.home import home_folder
from funcarena.arguments import Location
lazy from scoring.cafa import tables
lazy from scoring.cafa.workflow import evaluate_files
lazy from scoring.formats.tables import OutputTable
lazy from scoring.measures.per_gene.thresholds import Thresholds


def cafa_eval(
    obo_file: Location,
    pred_dir: Location,
    gt_file: Location,
    ia: Location | None = None,
    no_orphans: bool = False,
    norm: Literal["cafa", "pred", "gt"] = "cafa",
    prop: Literal["max", "fill"] = "max",
    max_terms: int | None = None,
    th_step: float = 0.01,
    n_cpu: int = 1,
    *,
    ia_from: Location | None = None,
    toi: Location | None = None,
    known: Location | None = None,
) -> tuple[pd.DataFrame, dict[str, pd.DataFrame]]:
    r"""Compute CAFA's measures for every prediction file in a folder.

    Each argument means what the flag of that name means to `funcarena cafa`, and `n_cpu` is `-threads`.

    Returns a table with a row for each file, namespace and threshold, and a table of the best rows for each of `f`,
    `s` and `f_micro`. With `ia` or `ia_from`, there is one for `f_w`, `s_w` and `f_micro_w` too.

    >>> from tempfile import TemporaryDirectory
    >>> texts = {
    ...     "terms.obo": "[Term]\nid: T:1\n[Term]\nid: T:2\nis_a: T:1\n",
    ...     "mine.tsv": "A T:2 0.6\nB T:2 0.3\n",
    ...     "truth.tsv": "A T:2\nB T:1\n",
    ... }
    >>> with TemporaryDirectory() as folder:
    ...     for name, text in texts.items():
    ...         _ = Path(folder, name).write_text(text)
    ...     every, best = cafa_eval(*(Path(folder, name) for name in texts))
    >>> best["f"][["pr", "rc", "f"]].round(3).to_dict("index")
    {('mine.tsv', 'terms', 0.01): {'pr': 0.75, 'rc': 1.0, 'f': 0.857}}
    """
    evaluation, results = evaluate_files(
        Path(obo_file),
        Path(pred_dir),
        Path(gt_file),
        ia=_optional(ia),
        ia_from=_optional(ia_from),
        toi=_optional(toi),
        known=_optional(known),
        no_orphans=no_orphans,
        norm=norm,
        prop=prop,
        max_terms=max_terms,
        th_step=float(th_step),
        threads=n_cpu,
        cache=ontology_cache(),
    )
    every, best = tables.result_tables(results, evaluation.rules)
    return _frame(every), {measure: _frame(table) for measure, table in best.items()}


def write_results(
    df: pd.DataFrame, dfs_best: Mapping[str, pd.DataFrame], out_dir: Location = "results", th_step: float = 0.01
) -> None:
    """Write what `cafa_eval` returned to the files of `funcarena cafa`. `th_step` sets the number of decimals."""
    best = {measure: _table(frame) for measure, frame in dfs_best.items()}
    tables.write_tables(Path(out_dir), _table(df), best, Thresholds(float(th_step)).decimals)


def ontology_cache() -> Path | None:
    try:
        return home_folder() / "cache" / "ontologies"
    except OSError, RuntimeError:
        return None  # A cluster job may have no home that it can write to.


def _optional(path: Location | None) -> Path | None:
    return None if path is None else Path(path)


def _frame(table: OutputTable) -> pd.DataFrame:
    return pd.DataFrame(list(table.rows), columns=list(table.header)).set_index(list(tables.KEYS))


def _table(frame: pd.DataFrame) -> OutputTable:
    flat = frame.reset_index()
    return OutputTable(list(flat.columns), list(flat.itertuples(index=False, name=None)))
