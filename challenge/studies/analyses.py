"""The job that runs one analysis of a study. Heavy libraries load only in it."""

from contextlib import nullcontext
from functools import partial
from typing import Any

from challenge.challenges.archives import open_built
from challenge.jobs.tasks import task
from challenge.results.entries import open_entry
from challenge.storage.discarding import discard
from challenge.storage.files import local_copy
from challenge.storage.tables import load_table, remembered, store_tables
from challenge.studies import store
from challenge.studies.models import Analysis, Study
from challenge.submissions.models import Submission
from scoring.built.private import AttachedStandard
from scoring.documents.document import Document
from scoring.errors import InputError
from scoring.formats.verdicts import counts_as_tested
lazy from anonymize.laboratory import laboratory_order
lazy from anonymize.sets.knowledge import Knowledge
lazy from anonymize.sources.naming import naming_within
lazy from scoring.studies.assays.growth import growth_assay
lazy from scoring.studies.assays.petite import petite_assay
lazy from scoring.studies.loop import entry_findings, run_study

Kind, State = Analysis.Kind, Analysis.State


def request_analysis(study: Study, kind: str, about: str, inputs: dict[str, Any]) -> Analysis:
    """Call it under the challenge's lock."""
    if kind not in Analysis.ASSAYS:
        study.analyses.filter(kind=kind).exclude(state=State.DONE).delete()
    analysis = study.analyses.create(kind=kind, about=about, inputs=inputs)
    run_analysis.enqueue(analysis.pk, f"{analysis.get_kind_display()} in {study}", study.challenge.job_scope)
    return analysis


@task("analyse-study", on_failure=Analysis.fail)
def run_analysis(analysis_id: int) -> None:
    if not (analysis := Analysis.waiting(analysis_id)):
        return
    try:
        findings = ANALYSES[analysis.kind](analysis)
    except InputError as error:
        Analysis.fail(analysis_id, str(error))
        return
    tables, figures = store_tables(findings.tables), store.store_figures(findings)
    with analysis.study.challenge.locked():
        if not analysis.move(State.DONE, tables=tables, figures=figures, notes=findings.notes):
            discard([*tables.values(), *figures.values()])
        elif analysis.kind == Kind.ENTRIES:
            # Earlier runs of the methods stay, since a laboratory may be working from their plates.
            analysis.study.analyses.filter(kind=Kind.ENTRIES, pk__lt=analysis.pk).delete()


def _methods(analysis: Analysis) -> Document:
    study, inputs = analysis.study, analysis.inputs
    built, standard = open_built(study.challenge), store.load_standard(inputs["standard"])
    known = Knowledge.load(built)
    naming = naming_within(known.names, known.rows)
    rows = (row for verdicts in inputs["verdicts"] for row in load_table(verdicts).records())
    named = (naming(row["gene"]) for row in rows if counts_as_tested(row["verdict"]))
    tested = {gene for genes in named if len(genes) == 1 for gene in genes}
    order = laboratory_order(known, study.term, inputs["plates"], inputs["controls"], tested)
    return run_study(built, standard, order, inputs["expression"], remembered)


def _entries(analysis: Analysis) -> Document:
    study = analysis.study
    built = open_built(study.challenge)
    if study.term not in built.release.terms.names:
        return Document(notes=[f"{study.term} is not among the challenge's terms, so no entry has scores for it."])

    term = built.release.terms.position(study.term)

    def read_scores(submission: Submission) -> dict[str, Any]:
        return {"scores": open_entry(submission, built.release).of_term(term)}

    def column(submission_id: int) -> Any:
        submission = study.challenge.submissions.get(pk=submission_id)
        return remembered(f"entries/{submission.upload_id}/term-{term}", partial(read_scores, submission))["scores"]

    columns = {name: column(pk) for pk, name in analysis.inputs["entries"]}
    control_ids = set(study.challenge.submissions.exclude(control="").values_list("pk", flat=True))
    controls = [name for pk, name in analysis.inputs["entries"] if pk in control_ids]
    attached = AttachedStandard(study.term, store.load_standard(analysis.inputs["standard"]))
    return entry_findings(built, attached, columns, controls)


def _petite(analysis: Analysis) -> Document:
    with local_copy(*analysis.inputs["file"]) as path:
        return petite_assay(path, analysis.inputs["wild_type"])


def _growth(analysis: Analysis) -> Document:
    inputs = analysis.inputs
    with (
        local_copy(*inputs["file"]) as path,
        local_copy(*inputs["layout"]) if inputs["layout"] else nullcontext() as layout,
    ):
        return growth_assay(path, layout, inputs["wild_type"])


ANALYSES = {
    Kind.METHODS.value: _methods,
    Kind.ENTRIES.value: _entries,
    Kind.PETITE.value: _petite,
    Kind.GROWTH.value: _growth,
}
