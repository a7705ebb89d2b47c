"""The pages that introduce a challenge."""

from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.utils import timezone

from challenge.challenges.models import Round, TruthSet
from challenge.disclosure import Viewer, look_up, visible_challenges
from challenge.teams.eligibility import why_not_found
from challenge.teams.services import invitations_to
from challenge.web.pages import challenge_page, paged
from scoring.measures.names import ranking_rule

DATA_KINDS = {"network": "Networks", "properties": "Properties of genes", "matrix": "Matrices of measurements"}


@login_not_required
def home(request: HttpRequest) -> HttpResponse:
    challenges = paged(request, visible_challenges(request.user).prefetch_related("rounds"))
    invited = request.user.is_authenticated and invitations_to(request.user).exists()
    return render(request, "challenges/home.html", {"page": challenges, "invited": invited})


@login_not_required
def help_(request: HttpRequest) -> HttpResponse:
    return render(request, "help.html")


@login_not_required
def overview(request: HttpRequest, slug: str) -> HttpResponse:
    viewer = look_up(request.user, slug)
    sets = viewer.challenge.sets.exclude(kind=TruthSet.Kind.TRAINING)
    facts = viewer.challenge.build.facts if viewer.challenge.build else {}
    data = {title: [name for name, own in facts.get("data", ()) if own == kind] for kind, title in DATA_KINDS.items()}
    ranked_by = ranking_rule(viewer.challenge.rank_by)
    context = {"sets": sets, "data": data, "ranked_by": ranked_by, "may_take_part": _may_take_part(viewer)}
    is_open = any(one.stage == Round.Stage.OPEN for one in viewer.challenge.rounds.all())
    return challenge_page(request, viewer, "challenges/overview.html", round_is_open=is_open, **context)


def _may_take_part(viewer: Viewer) -> bool:
    challenge = viewer.challenge
    if (last := challenge.rounds.last()) and last.deadline < timezone.now():
        return False
    return not (viewer.user and why_not_found(challenge, viewer.user))


@login_not_required
def round_(request: HttpRequest, slug: str, number: int) -> HttpResponse:
    viewer = look_up(request.user, slug)
    shown = get_object_or_404(viewer.challenge.rounds, number=number)
    boards = [board for board in viewer.boards if board.round == shown]
    return challenge_page(request, viewer, "challenges/round.html", round=shown, boards=boards)


@login_not_required
def rules(request: HttpRequest, slug: str) -> HttpResponse:
    viewer = look_up(request.user, slug)
    return challenge_page(
        request, viewer, "challenges/rules.html", versions=viewer.challenge.rules.order_by("-version")
    )


@login_not_required
def page(request: HttpRequest, slug: str, page: int) -> HttpResponse:
    viewer = look_up(request.user, slug)
    return challenge_page(
        request, viewer, "challenges/page.html", text=get_object_or_404(viewer.challenge.pages, pk=page)
    )
