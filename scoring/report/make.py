"""Make a whole report."""

from collections.abc import Callable, Collection, Sequence
from pathlib import Path

import numpy as np

from scoring.built.private import BuiltChallenge
from scoring.core.arrays import Floats
from scoring.core.sets import SetKind
from scoring.documents.document import Document, replacing
from scoring.errors import InputError
from scoring.report.browser import INDEX
from scoring.report.entries import ReportEntry, measure_entries
from scoring.report.index import write_index
from scoring.report.novelty import PriorAnnotations
from scoring.report.predictions import predict, shortlist
from scoring.report.sections.codes import write_codes
from scoring.report.sections.data_value import value_of, write_data_value
from scoring.report.sections.impact import write_impact, write_shortlist
from scoring.report.sections.results import write_results
from scoring.report.sections.robustness import write_robustness
from scoring.report.sections.unified import write_unified
from scoring.report.sections.variance import write_similarity, write_variance


def make_report(
    built: BuiltChallenge,
    curated_codes: Collection[str],
    entries: Sequence[ReportEntry],
    folder: Path,
    progress: Callable[[str], None] = lambda step: None,
    judged: str = SetKind.HELD_OUT,
) -> Floats:
    """`judged` names the set that the analyses are about. Returns the unified, calibrated scores as genes × terms."""
    release = built.release
    if not entries:
        raise InputError("there is no entry to report on")
    if not (truth := built.sets.get(judged)):
        raise InputError(f"the report's analyses need {judged} genes, and this challenge has none")
    if truth.kind == SetKind.TRAINING:
        raise InputError("teams saw the labels of the training genes, so a report cannot judge by them")
    if not len(truth.scorable_terms(len(release.terms))):
        raise InputError(f"no term has both a positive and a negative {judged} gene, so there is nothing to report")
    with replacing(folder) as draft:
        measured = measure_entries(built, truth, entries, progress)
        values = {}
        for data in release.data_kinds:
            progress(f"Guilt by association on {data}")
            values[data] = value_of(release, truth, data)
        progress("Calibrating the unified predictions")
        known = PriorAnnotations(built, curated_codes)
        calibrated, predictions = predict(measured, known)
        shortlists = {
            name: shortlist((term, predictions[term]) for term in np.flatnonzero(release.category_masks[name]).tolist())
            for name in measured.categories
        }
        write_index(draft / INDEX, measured, known, predictions, shortlists)

        progress("Drawing")
        document = Document()
        document.note(
            f"{len(release.genes):,} genes and {len(release.terms):,} terms. Entries: {', '.join(measured.names)}. "
            "A category is a branch of the ontology and a range of training genes per term. After the first section, "
            "only each entrant's latest entry counts. The analyses follow Peña-Castillo et al. 2008, Genome Biology "
            "9(S1):S2. This report holds real gene ids and results on every evaluation set."
        )
        write_results(document, measured)
        write_codes(document, built, truth)
        write_data_value(document, measured, values)
        write_variance(document, measured)
        write_similarity(document, measured)
        write_robustness(document, measured)
        write_unified(document, measured)
        write_impact(document, measured, known, predictions)
        write_shortlist(document, measured, known, shortlists)
        document.write_page(draft, f"{release.title}: report")
    return calibrated.T
