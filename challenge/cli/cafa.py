"""`funcarena cafa`, whose arguments are those of cafaeval."""

import logging
from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Option, Typer

from challenge.home import home_folder
from scoring.errors import InputError

commands = Typer()
LogLevel = Literal["debug", "info", "warning", "error", "critical"]


def _file(name: str, help: str) -> object:
    return Option(f"-{name}", metavar="FILE", help=help)


@commands.command(context_settings={"help_option_names": ["-h", "--help"]})
def cafa(
    obo_file: Annotated[Path, Argument(metavar="OBO", help="The ontology: OBO, OBO-graph JSON or OWL.")],
    pred_dir: Annotated[Path, Argument(metavar="PRED_DIR", help="Files of target, term and score, at any depth.")],
    gt_file: Annotated[Path, Argument(metavar="TRUTH", help="A table of target and term, or GAF or GPAD.")],
    out_dir: Annotated[Path, Option("-out_dir", metavar="DIR", help="Gets the result files.")] = Path("results"),
    ia: Annotated[Path | None, _file("ia", "Term and information accretion, for the weighted measures.")] = None,
    ia_from: Annotated[Path | None, _file("ia_from", "Compute the accretion from these annotations.")] = None,
    no_orphans: Annotated[bool, Option("-no_orphans", help="Leave out terms without parents.")] = False,
    norm: Annotated[
        Literal["cafa", "pred", "gt"],
        Option("-norm", help="Average over targets with a prediction, over all, or (cafa) precision over the former."),
    ] = "cafa",
    prop: Annotated[
        Literal["max", "fill"], Option("-prop", help="Raise every parent to its best child, or only an unscored one.")
    ] = "max",
    th_step: Annotated[float, Option("-th_step", help="The step between thresholds.")] = 0.01,
    max_terms: Annotated[
        int | None, Option("-max_terms", min=1, help="Keep this many best terms for each target and namespace.")
    ] = None,
    toi: Annotated[Path | None, _file("toi", "Terms of interest: only these count.")] = None,
    known: Annotated[Path | None, _file("known", "Annotations known beforehand: these do not count.")] = None,
    plot: Annotated[bool, Option("-plot", help="Also draw the curves, as PNG, SVG and PDF.")] = False,
    threads: Annotated[int, Option("-threads", min=0, help="At most this many; 0 for every core.")] = 4,
    log_level: Annotated[LogLevel, Option("-log_level", help="What to report on standard error.")] = "info",
) -> None:
    """Compute Fmax and Smin with cafaeval's arguments, and write its files."""
    from scoring.cafa import inputs, tables
    from scoring.cafa.branches import read_branches
    from scoring.cafa.cache import cached_branches
    from scoring.cafa.evaluate import Evaluation, evaluate, prediction_files
    from scoring.cafa.sweep import Rules
    from scoring.cafa.thresholds import Thresholds

    if ia and ia_from:
        raise InputError("give -ia or -ia_from, not both")
    logging.basicConfig(format="%(levelname)s: %(message)s")
    inputs.log.setLevel(log_level.upper())
    rules, files = Rules(Thresholds(th_step), prop == "fill", norm, threads), prediction_files(pred_dir)
    cache = _cache_folder()
    ontology = cached_branches(obo_file, cache) if cache else read_branches(obo_file)
    accretion = inputs.read_accretion(ia, ontology) if ia else None
    if ia_from:
        from scoring.cafa.accretion import accretion_of_all

        accretion = accretion_of_all(ontology, inputs.read_pairs(ia_from, ontology))
    evaluation = Evaluation(
        ontology,
        inputs.read_pairs(gt_file, ontology),
        rules,
        accretion,
        inputs.read_pairs(known, ontology, may_be_empty=True) if known else None,
        inputs.read_terms_of_interest(toi, ontology) if toi else None,
        no_orphans,
        max_terms,
    )
    results = evaluate(evaluation, files)
    tables.write_tables(out_dir, results, rules)
    if ia_from and accretion is not None:
        tables.write_accretion(out_dir / "ia.tsv", ontology.ids, accretion)
    if plot:
        from scoring.cafa.curves import draw_curves

        draw_curves(out_dir, results, norm)
    for line in tables.summary(results, norm):
        inputs.log.info(line)
    inputs.log.info(f"Wrote {out_dir}.")


def _cache_folder() -> Path | None:
    try:
        return home_folder() / "cache" / "ontologies"
    except (OSError, RuntimeError):
        return None  # A cluster job may have no home that it can write to.
