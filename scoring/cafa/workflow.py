"""From cafaeval's arguments to its curves, for the command and the library alike."""

from pathlib import Path
from typing import get_args

from scoring.cafa.evaluate import Evaluation, NamespaceCurves, evaluate, prediction_files
from scoring.errors import InputError
from scoring.formats import cafa_inputs
from scoring.formats.ontologies.read import read_ontology
from scoring.measures.per_gene.sweep import Norm, SweepRules
from scoring.measures.per_gene.thresholds import Thresholds
lazy from scoring.measures.per_gene.accretion import accretion_of_all


def evaluate_files(
    obo_file: Path,
    pred_dir: Path,
    gt_file: Path,
    *,
    ia: Path | None,
    ia_from: Path | None,
    toi: Path | None,
    known: Path | None,
    no_orphans: bool,
    norm: Norm,
    prop: str,
    max_terms: int | None,
    th_step: float,
    threads: int,
    cache: Path | None,
) -> tuple[Evaluation, list[NamespaceCurves]]:
    if ia and ia_from:
        raise InputError("give -ia or -ia_from, not both")
    for name, value, choices in (("norm", norm, get_args(Norm)), ("prop", prop, ("max", "fill"))):
        if value not in choices:
            raise InputError(f"{name} must be one of {', '.join(choices)}, not {value!r}")
    if max_terms is not None and max_terms < 1:
        raise InputError(f"max_terms must be at least 1, or None for all, not {max_terms}")
    if threads < 0:
        raise InputError(f"the number of threads must be at least 1, or 0 for every core, not {threads}")
    rules, files = SweepRules(Thresholds(th_step), prop == "fill", norm, threads), prediction_files(pred_dir)
    ontology = read_ontology(obo_file, cache)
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
    return evaluation, evaluate(evaluation, files)
