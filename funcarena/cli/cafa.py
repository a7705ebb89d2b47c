"""`funcarena cafa`, whose arguments are those of cafaeval."""

import logging
from pathlib import Path
from typing import Literal

import click

from challenge.home import home_folder
from funcarena.cli import parameters
from scoring.errors import InputError
lazy from scoring.cafa import tables
lazy from scoring.cafa.curves import draw_curves
lazy from scoring.cafa.evaluate import Evaluation, evaluate, prediction_files
lazy from scoring.formats import cafa_inputs
lazy from scoring.formats.ontologies.branches import read_branches
lazy from scoring.formats.ontologies.cache import cached_branches
lazy from scoring.measures.per_gene.accretion import accretion_of_all
lazy from scoring.measures.per_gene.sweep import SweepRules
lazy from scoring.measures.per_gene.thresholds import Thresholds


def _file(name: str, help: str) -> parameters.Decorator:
    return parameters.path_option(f"-{name}", "FILE", help)


def _choice(name: str, choices: str, help: str) -> parameters.Decorator:
    """The first is the default."""
    return click.option(f"-{name}", type=click.Choice(choices.split()), default=choices.split()[0], help=help)


@click.command()
@parameters.path("obo_file", "OBO", "The ontology: OBO, OBO-graph JSON or OWL.")
@parameters.path("pred_dir", "PRED_DIR", "Files of target, term and score, at any depth.")
@parameters.path("gt_file", "TRUTH", "A table of target and term, or GAF or GPAD.")
@parameters.path_option("-out_dir", "DIR", "Gets the result files.", default="results")
@_file("ia", "Term and information accretion, for the weighted measures.")
@_file("ia_from", "Compute the accretion from these annotations.")
@click.option("-no_orphans", is_flag=True, help="Leave out terms without parents.")
@_choice(
    "norm", "cafa pred gt", "Average over targets with a prediction, over all, or (cafa) precision over the former."
)
@_choice("prop", "max fill", "Raise every parent to its best child, or only an unscored one.")
@click.option("-th_step", default=0.01, help="The step between thresholds.")
@click.option("-max_terms", type=click.IntRange(1), help="Keep this many best terms for each target and namespace.")
@_file("toi", "Terms of interest: only these count.")
@_file("known", "Annotations known beforehand: these do not count.")
@click.option("-plot", is_flag=True, help="Also draw the curves, as PNG, SVG and PDF.")
@click.option("-threads", type=click.IntRange(0), default=4, help="At most this many; 0 for every core.")
@_choice("log_level", "info debug warning error critical", "What to report on standard error.")
def cafa(
    obo_file: Path,
    pred_dir: Path,
    gt_file: Path,
    out_dir: Path,
    ia: Path | None,
    ia_from: Path | None,
    no_orphans: bool,
    norm: Literal["cafa", "pred", "gt"],
    prop: str,
    th_step: float,
    max_terms: int | None,
    toi: Path | None,
    known: Path | None,
    plot: bool,
    threads: int,
    log_level: str,
) -> None:
    """Compute Fmax and Smin with cafaeval's arguments, and write its files."""
    if ia and ia_from:
        raise InputError("give -ia or -ia_from, not both")
    logging.basicConfig(format="%(levelname)s: %(message)s")
    cafa_inputs.log.setLevel(log_level.upper())
    rules, files = SweepRules(Thresholds(th_step), prop == "fill", norm, threads), prediction_files(pred_dir)
    cache = _cache_folder()
    ontology = cached_branches(obo_file, cache) if cache else read_branches(obo_file)
    accretion = cafa_inputs.read_accretion(ia, ontology) if ia else None
    if ia_from:
        accretion = accretion_of_all(ontology, cafa_inputs.read_pairs(ia_from, ontology))
    evaluation = Evaluation(
        ontology,
        cafa_inputs.read_pairs(gt_file, ontology),
        rules,
        accretion,
        cafa_inputs.read_pairs(known, ontology, may_be_empty=True) if known else None,
        cafa_inputs.read_terms_of_interest(toi, ontology) if toi else None,
        no_orphans,
        max_terms,
    )
    results = evaluate(evaluation, files)
    tables.write_tables(out_dir, results, rules)
    if ia_from and accretion is not None:
        tables.write_accretion(out_dir / "ia.tsv", ontology.ids, accretion)
    if plot:
        draw_curves(out_dir, results, norm)
    for line in tables.summary(results, norm):
        cafa_inputs.log.info(line)
    cafa_inputs.log.info(f"Wrote {out_dir}.")


def _cache_folder() -> Path | None:
    try:
        return home_folder() / "cache" / "ontologies"
    except OSError, RuntimeError:
        return None  # A cluster job may have no home that it can write to.
