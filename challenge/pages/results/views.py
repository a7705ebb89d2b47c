"""The pages that show results."""

from django.contrib.auth.decorators import login_not_required
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect

from challenge.challenges.archives import open_built
from challenge.challenges.models import TruthSet
from challenge.disclosure import Viewer, look_up
from challenge.pages.results import layout, rows
from challenge.results.corrections import corrections_of
from challenge.results.models import Board
from challenge.web.pages import challenge_page, paged
from scoring.measures.names import CAFA_MEASURES, MEASURES, RANKINGS, ranking_rule

ENTRIES_PER_PAGE = 25


@login_not_required
def latest_board(request: HttpRequest, slug: str) -> HttpResponse:
    viewer = look_up(request.user, slug)
    if board := _most_telling(viewer, viewer.boards):
        return redirect("board", slug, board.round.number, board.truth.name)
    return challenge_page(request, viewer, "results/no_board.html")


@login_not_required
def board(request: HttpRequest, slug: str, number: int, set: str) -> HttpResponse:
    viewer = look_up(request.user, slug)
    shown = viewer.board(number, set)
    rank_by = viewer.challenge.rank_by
    measure = request.GET.get("measure", rank_by)
    if measure not in RANKINGS:
        raise Http404("There is no such measure.")
    page = paged(request, rows.placings([shown]), ENTRIES_PER_PAGE)
    return challenge_page(
        request,
        viewer,
        "results/board.html",
        **_switches(viewer, shown),
        page=page,
        rows=layout.grid(rows.placing_rows(viewer, page), measure),
        branches=layout.branches(_categories(viewer)),
        measure=measure,
        measure_title=RANKINGS[measure],
        cafa_measures=CAFA_MEASURES,
        by_branch=measure in CAFA_MEASURES,
        ranked_by=ranking_rule(rank_by),
    )


@login_not_required
def category(request: HttpRequest, slug: str, number: int, set: str, category: str) -> HttpResponse:
    viewer = look_up(request.user, slug)
    shown = viewer.board(number, set)
    rows.check_category(viewer.challenge, category)
    ranked = rows.entries_by_rank(shown, category)
    page = paged(request, ranked, ENTRIES_PER_PAGE)
    entries = rows.placing_rows(viewer, rows.placings([shown]).filter(submission__in=list(page)), category)
    entries.sort(key=lambda row: ranked.index(row["entry"]))
    page.object_list = layout.measure_table([row | row["standings"][0] for row in entries])
    wanted = request.GET.getlist("entry") or list(map(str, ranked[: rows.MOST_IN_HEAD_TO_HEAD]))
    duels = rows.head_to_head_rows(viewer, shown, category, wanted)
    records = [record for row in duels for record in row["against"]]
    largest = max((record["wins"] - record["losses"] for record in records), default=0)
    for record in records:
        record["shade"] = layout.balance_shade(record["wins"], record["losses"], largest)
    return challenge_page(
        request,
        viewer,
        "results/category.html",
        **_switches(viewer, shown),
        category=category,
        categories=_categories(viewer),
        page=page,
        duels=duels,
        in_duels=[row["entry"] for row in duels],
        choosable=len(ranked) > rows.MOST_IN_HEAD_TO_HEAD,
    )


@login_not_required
def entry(request: HttpRequest, slug: str, entry: int) -> HttpResponse:
    viewer = look_up(request.user, slug)
    found = rows.placing_rows(viewer, rows.placings(viewer.boards).filter(submission=entry))
    if not found:
        raise Http404("This entry is on no leaderboard that is out.")
    results = [row | {"table": layout.measure_table(row["standings"])} for row in found]
    return challenge_page(request, viewer, "results/entry.html", entry=found[0], results=results)


@login_not_required
def team(request: HttpRequest, slug: str, team: int) -> HttpResponse:
    viewer = look_up(request.user, slug)
    shown = get_object_or_404(viewer.challenge.teams, pk=team)
    return challenge_page(request, viewer, "results/team.html", team=shown, rows=rows.change_rows(viewer, team))


@login_not_required
def terms(request: HttpRequest, slug: str) -> HttpResponse:
    viewer = look_up(request.user, slug)
    category, search = request.GET.get("category", "all"), request.GET.get("search", "").strip()
    found = rows.release_terms(viewer.challenge, category)
    page = paged(request, [row for row in found if search.casefold() in f"{row['term']} {row['name']}".casefold()])
    context = {"category": category, "categories": _categories(viewer), "search": search}
    return challenge_page(request, viewer, "results/terms.html", page=page, **context)


@login_not_required
def term(request: HttpRequest, slug: str, term: str) -> HttpResponse:
    viewer = look_up(request.user, slug)
    about = next((row for row in rows.release_terms(viewer.challenge) if row["term"] == term), None)
    if not about:
        raise Http404("This is not one of the challenge's terms.")
    boards = viewer.per_term_boards()
    wanted = [one for one in boards if f"{one.round.number}/{one.truth.name}" == request.GET.get("board")]
    shown = _most_telling(viewer, wanted or boards)
    page = paged(request, rows.board_terms(viewer, shown, term) if shown else [], ENTRIES_PER_PAGE)
    return challenge_page(
        request,
        viewer,
        "results/term.html",
        term=about,
        boards=boards,
        board=shown,
        page=page,
        rows=[row | {"numbers": layout.number_cells(map(row.get, MEASURES))} for row in page],
        genes=_revealed_positives(viewer, shown.truth, term) if shown else [],
    )


def _revealed_positives(viewer: Viewer, truth: TruthSet, term: str) -> list[str]:
    """For a set whose per-term results the viewer has just been allowed to see."""
    built = open_built(viewer.challenge)
    position = built.release.terms.position(term)
    return sorted(
        built.gene_ids[gene] for gene in built.sets[truth.name].positives.of_terms(position, position + 1).genes
    )


def _most_telling(viewer: Viewer, boards: list[Board]) -> Board | None:
    """A public board before a hidden one, the latest round, and there the held-out genes."""
    kinds = [TruthSet.Kind.LIVE, TruthSet.Kind.PROSPECTIVE, TruthSet.Kind.HELD_OUT]
    return max(
        boards,
        key=lambda one: (bool(viewer.everyone_sees(one)), one.round.number, kinds.index(TruthSet.Kind(one.truth.kind))),
        default=None,
    )


def _categories(viewer: Viewer) -> list[str]:
    return [name for name, _ in viewer.challenge.build.facts["categories"]] if viewer.challenge.build else []


def _switches(viewer: Viewer, shown: Board) -> dict[str, object]:
    by_round: dict[int, list[Board]] = {}
    for one in viewer.boards:
        by_round.setdefault(one.round.number, []).append(one)
    return {
        "board": shown,
        "corrections": corrections_of(shown),
        "hidden": not viewer.everyone_sees(shown),
        "round_switch": [next((one for one in own if one.truth == shown.truth), own[0]) for own in by_round.values()],
        "set_switch": by_round[shown.round.number],
    }
