"""`funcarena cafa`, whose arguments are those of cafaeval."""

import logging
from itertools import islice
from pathlib import Path
from typing import Any

import click

from funcarena.cafa import ontology_cache
from funcarena.cli import parameters
lazy from scoring.cafa import tables
lazy from scoring.cafa.curves import draw_curves
lazy from scoring.cafa.workflow import evaluate_files
lazy from scoring.formats.cafa_inputs import log

# cafaeval lacks these, so they must not take an abbreviation from one of its flags.
ADDED_FLAGS = ("-ia_from", "-toi", "-known", "-plot")


class Abbreviating(click.Command):
    """Takes the start of a flag for the flag, as argparse does."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        options = {flag: one for one in self.get_params(ctx) if isinstance(one, click.Option) for flag in one.opts}
        words, spelled = iter(args), []
        for word in words:
            start, equals, value = word.partition("=")
            fitting = [flag for flag in options if flag.startswith(start) and start.strip("-")]
            fitting = [start] if start in options else [flag for flag in fitting if flag not in ADDED_FLAGS] or fitting
            if len(fitting) > 1:
                raise click.UsageError(f"{start} could be {' or '.join(fitting)}; write more of it.", ctx)
            spelled.append(fitting[0] + equals + value if fitting else word)
            if word == "--":
                spelled += words
            elif fitting and not equals and not options[fitting[0]].is_flag:
                spelled += islice(words, 1)
        return super().parse_args(ctx, spelled)


def _file(name: str, help: str) -> parameters.Decorator:
    return parameters.path_option(f"-{name}", "FILE", help)


def _choice(name: str, choices: str, help: str) -> parameters.Decorator:
    """The first is the default."""
    return click.option(f"-{name}", type=click.Choice(choices.split()), default=choices.split()[0], help=help)


@click.command(cls=Abbreviating)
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
def cafa(out_dir: Path, plot: bool, log_level: str, **arguments: Any) -> None:
    """Compute Fmax and Smin with cafaeval's arguments, and write its files."""
    logging.basicConfig(format="%(levelname)s: %(message)s")
    log.setLevel(log_level.upper())
    evaluation, results = evaluate_files(**arguments, cache=ontology_cache())
    rules = evaluation.rules
    tables.write_tables(out_dir, *tables.result_tables(results, rules), rules.thresholds.decimals)
    if arguments["ia_from"] and evaluation.accretion is not None:
        tables.write_accretion(out_dir / "ia.tsv", evaluation.ontology.ids, evaluation.accretion)
    if plot:
        draw_curves(out_dir, results, rules.norm)
    for line in tables.summary(results, rules.norm):
        log.info(line)
    log.info(f"Wrote {out_dir}.")
