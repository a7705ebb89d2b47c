from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404

from challenge.disclosure import look_up
from challenge.pages.results.layout import measure_table
from challenge.pages.results.rows import placing_rows, placings, submission_rows
from challenge.submissions.counting import counted
from challenge.web.pages import challenge_page
from scoring.measures.names import ALL_TERMS


def submission(request: HttpRequest, slug: str, submission: int) -> HttpResponse:
    viewer = look_up(request.user, slug)
    shown = get_object_or_404(viewer.submissions(), pk=submission)
    return challenge_page(
        request,
        viewer,
        "submissions/submission.html",
        submission=shown,
        counts=shown.round and shown in counted(shown.round, shown.team),
        placings=placing_rows(viewer, placings(viewer.boards).filter(submission=shown), ALL_TERMS),
        results=[row | {"table": measure_table(row["standings"])} for row in submission_rows(viewer, shown)],
    )
