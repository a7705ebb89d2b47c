"""Find a study, or a part of one, for an organizer or curator."""

from django.http import Http404
from django.shortcuts import get_object_or_404

from challenge.disclosure import Viewer
from challenge.studies.models import Analysis, Study


def find_study(viewer: Viewer, study_id: int) -> Study:
    """`viewer` must have been looked up with Need.CURATE."""
    return get_object_or_404(viewer.challenge.studies, pk=study_id)


def open_findings(viewer: Viewer, study_id: int, key: str) -> Analysis:
    """`key` is an analysis's id, or a kind, which stands for its newest finished analysis."""
    study = find_study(viewer, study_id)
    wanted = {"pk": int(key)} if key.isdecimal() and len(key) < 19 else {"kind": key}
    if not (analysis := study.analyses.filter(state=Analysis.State.DONE, **wanted).first()):
        raise Http404("There is no such analysis, or it is not ready.")
    viewer.open_analysis_of_all_sets(f"{study}: {analysis}")
    return analysis
