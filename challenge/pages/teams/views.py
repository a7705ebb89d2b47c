from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.utils import timezone

from challenge.disclosure import Need, look_up
from challenge.pages.results.rows import live_aucs
from challenge.pages.teams.queries import workspace_of
from challenge.refusal import Refused
from challenge.submissions.quota import round_to_submit_to
from challenge.submissions.services import latest_description
from challenge.teams.services import why_not_vacate
from challenge.uploads import services as uploads
from challenge.web.pages import challenge_page, paged


@login_not_required
def teams(request: HttpRequest, slug: str) -> HttpResponse:
    viewer = look_up(request.user, slug)
    return challenge_page(request, viewer, "teams/teams.html", page=paged(request, viewer.challenge.teams.all()))


def workspace(request: HttpRequest, slug: str) -> HttpResponse:
    viewer = look_up(request.user, slug, Need.TEAM)
    team, obstacle = viewer.own_team(), ""
    try:
        round_to_submit_to(team, timezone.now())
    except Refused as refusal:
        obstacle = str(refusal)
    page = paged(request, viewer.submissions())
    live = live_aucs(viewer, page)
    unfinished = list(uploads.unfinished().filter(team=team, sender=viewer.user).order_by("-touched_at"))
    return challenge_page(
        request,
        viewer,
        "teams/workspace.html",
        **workspace_of(team),
        obstacle=obstacle,
        page=page,
        pending=any(submission.pending for submission in page),
        rows=[(submission, live.get(submission.pk)) for submission in page],
        has_live=bool(live),
        unfinished=unfinished,
        description=latest_description(team) | (unfinished[0].description if unfinished else {}),
        why_not_leave=why_not_vacate(viewer.seat) if viewer.seat else "",
    )
