from django.http import HttpRequest, HttpResponse
from django.urls import reverse

from challenge.challenges.models import Round, TruthSet
from challenge.disclosure import Need, look_up
from challenge.pages.console.build_settings import form_settings
from challenge.pages.console.queries import flagged_submissions, jobs_of, reviewed_build
from challenge.results.corrections import why_no_correction
from challenge.teams.models import Role
from challenge.web.pages import challenge_page, paged
from challenge.workflows.builds import why_not_build, why_not_remove
from challenge.workflows.challenges import why_not_publish
from challenge.workflows.rounds import why_not_delete


def console(request: HttpRequest, slug: str) -> HttpResponse:
    viewer = look_up(request.user, slug, Need.ORGANIZE)
    challenge = viewer.challenge
    stages, last = {round_.stage for round_ in challenge.rounds.all()}, challenge.rounds.last()
    return challenge_page(
        request,
        viewer,
        "console/console.html",
        builds=challenge.builds.defer("review", "facts")[:5],
        snapshots=[(one, not why_not_remove(one)) for one in challenge.sets.filter(kind=TruthSet.Kind.PROSPECTIVE)],
        correctable=not why_no_correction(challenge),
        exports=challenge.exports.all(),
        why_not_publish=why_not_publish(challenge),
        deletable_round=last if last and not why_not_delete(last) else None,
        past_last_deadline=challenge.published and stages and stages <= {Round.Stage.JUDGING, Round.Stage.FINISHED},
        all_results_out=stages == {Round.Stage.FINISHED},
    )


def build(request: HttpRequest, slug: str, build: int) -> HttpResponse:
    viewer = look_up(request.user, slug, Need.ORGANIZE)
    shown, again = reviewed_build(viewer, build), ""
    if shown.can_be_repeated and not why_not_build(viewer.challenge):
        again = reverse("rebuild-from-form" if form_settings(shown) else "rebuild", args=[slug, build])
    confirmable = shown.questioned and not why_not_build(viewer.challenge, shown.snapshot)
    return challenge_page(request, viewer, "console/build.html", build=shown, again=again, confirmable=confirmable)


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
        several_organizers=seats.filter(role=Role.ORGANIZER).count() > 1,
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
