from django.http import HttpRequest, HttpResponse

from challenge.challenges.models import Round, TruthSet
from challenge.console.queries import flagged_submissions, jobs_of, reviewed_build
from challenge.disclosure import Need, look_up
from challenge.teams.models import Role
from challenge.web.pages import challenge_page, paged


def console(request: HttpRequest, slug: str) -> HttpResponse:
    viewer = look_up(request.user, slug, Need.ORGANIZE)
    challenge = viewer.challenge
    stages = {round_.stage for round_ in challenge.rounds.all()}
    return challenge_page(
        request,
        viewer,
        "console/console.html",
        builds=challenge.builds.defer("review", "facts")[:5],
        sets=challenge.sets.exclude(kind=TruthSet.Kind.TRAINING),
        exports=challenge.exports.all()[:3],
        past_last_deadline=challenge.published and stages and stages <= {Round.Stage.JUDGING, Round.Stage.FINISHED},
        all_results_out=stages == {Round.Stage.FINISHED},
    )


def build(request: HttpRequest, slug: str, build: int) -> HttpResponse:
    viewer = look_up(request.user, slug, Need.ORGANIZE)
    return challenge_page(request, viewer, "console/build.html", build=reviewed_build(viewer, build))


def submissions(request: HttpRequest, slug: str) -> HttpResponse:
    viewer = look_up(request.user, slug, Need.ORGANIZE)
    return challenge_page(request, viewer, "console/submissions.html", page=paged(request, flagged_submissions(viewer)))


def people(request: HttpRequest, slug: str) -> HttpResponse:
    viewer = look_up(request.user, slug, Need.ORGANIZE)
    challenge = viewer.challenge
    seats = challenge.seats.select_related("user")
    return challenge_page(
        request,
        viewer,
        "console/people.html",
        insiders=seats.filter(role__in=(Role.ORGANIZER, Role.CURATOR)),
        guests=seats.filter(role=Role.GUEST),
        invitations=challenge.invitations.select_related("team"),
        page=paged(request, challenge.teams.prefetch_related("seats__user")),
    )


def jobs(request: HttpRequest, slug: str) -> HttpResponse:
    viewer = look_up(request.user, slug, Need.ORGANIZE)
    return challenge_page(request, viewer, "console/jobs.html", page=paged(request, jobs_of(viewer)))


def audit(request: HttpRequest, slug: str) -> HttpResponse:
    viewer = look_up(request.user, slug, Need.ORGANIZE)
    return challenge_page(request, viewer, "console/audit.html", page=paged(request, viewer.challenge.events.all()))
