"""The job that runs one analysis of a study. Heavy libraries load only in it."""

import hashlib
from contextlib import nullcontext
from functools import partial
from typing import Any

from challenge.challenges.archives import open_built
from challenge.jobs.tasks import task
from challenge.storage.discarding import discard
from challenge.storage.files import local_copy
from challenge.storage.tables import load_table, remembered, store_tables
from challenge.studies import store
from challenge.studies.models import Analysis, Study
from challenge.uploads.models import Upload
from challenge.uploads.services import local_file
from scoring.built.private import AttachedStandard
from scoring.documents.findings import Findings
from scoring.errors import InputError
from scoring.files import sha256_of
from scoring.formats.verdicts import counts_as_tested
lazy from anonymize.laboratory import laboratory_order
lazy from anonymize.sets.knowledge import Knowledge
lazy from anonymize.sources.naming import naming_within
lazy from scoring.core.version_labels import VersionLabels
lazy from scoring.methods.one_term import TermMethods, by_gene
lazy from scoring.studies.assays.growth import growth_assay
lazy from scoring.studies.assays.petite import petite_assay
lazy from scoring.studies.loop import entry_findings, study_findings, term_scores, trainable

Kind, State = Analysis.Kind, Analysis.State
# Raise this whenever a method's scores could change, so that none are reused.
METHODS_VERSION = 1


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


def _methods(analysis: Analysis) -> Findings:
    study, inputs = analysis.study, analysis.inputs
    built, standard = open_built(study.challenge), store.load_standard(inputs["standard"])
    methods, known, trained = TermMethods(built.release, inputs["expression"]), Knowledge.load(built), {}
    release_hash = sha256_of(built.release.path / "SHA256SUMS")
    for version in trainable(standard):
        labels = VersionLabels.of(version, built.gene_ids)
        digest = hashlib.sha256(b"".join((*(side.tobytes() for side in labels), repr(methods.expression).encode())))
        key = f"methods-{METHODS_VERSION}/{release_hash}-{digest.hexdigest()}"
        scores = remembered(key, partial(methods.rank_with_all, *labels))
        trained[version.name] = {name: by_gene(values, built.gene_ids) for name, values in scores.items()}
    naming = naming_within(known.names, known.rows)
    rows = (row for verdicts in inputs["verdicts"] for row in load_table(verdicts).records())
    named = (naming(row["gene"]) for row in rows if counts_as_tested(row["verdict"]))
    tested = {gene for genes in named if len(genes) == 1 for gene in genes}
    return study_findings(
        standard, trained, laboratory_order(known, study.term, inputs["plates"], inputs["controls"], tested)
    )


def _entries(analysis: Analysis) -> Findings:
    study = analysis.study
    built = open_built(study.challenge)
    if study.term not in built.release.terms.names:
        return Findings(notes=[f"{study.term} is not among the challenge's terms, so no entry has scores for it."])

    term = built.release.terms.position(study.term)

    def read_scores(upload: Upload) -> dict[str, Any]:
        with local_file(upload) as path:
            return {"scores": term_scores(built.release, path, [study.term])[study.term]}

    def column(submission_id: int) -> Any:
        upload = study.challenge.submissions.get(pk=submission_id).upload
        return remembered(f"entries/{upload.pk}/term-{term}", partial(read_scores, upload))["scores"]

    columns = {name: column(pk) for pk, name in analysis.inputs["entries"]}
    control_ids = set(study.challenge.submissions.exclude(control="").values_list("pk", flat=True))
    controls = [name for pk, name in analysis.inputs["entries"] if pk in control_ids]
    attached = AttachedStandard(study.term, store.load_standard(analysis.inputs["standard"]))
    return entry_findings(built, attached, columns, controls)


def _petite(analysis: Analysis) -> Findings:
    with local_copy(*analysis.inputs["file"]) as path:
        return petite_assay(path, analysis.inputs["wild_type"])


def _growth(analysis: Analysis) -> Findings:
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
