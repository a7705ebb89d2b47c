"""The pages of the report, of curation and of the browser."""

from itertools import count
from operator import itemgetter
from pathlib import PurePath

from django.contrib.auth.decorators import login_not_required
from django.http import FileResponse, Http404, HttpRequest, HttpResponse
from django.urls import reverse
from django.utils.safestring import SafeString, mark_safe

from challenge.disclosure import Need, Viewer, look_up
from challenge.pages.reports import access
from challenge.reports.curation import precision_range, unjudged_for, with_verdicts
from challenge.reports.folders import folder_of
from challenge.reports.jobs import fingerprint, why_no_report
from challenge.reports.links import links_for
from challenge.reports.models import Link, StoredDocument
from challenge.reports.outside import overlap_rows
from challenge.web.actions import signed_in
from challenge.web.pages import challenge_page, paged
from challenge.web.sending import MEDIA_TYPES, send_file
from scoring.documents.document import read_contents
from scoring.documents.page import body
from scoring.report.browser import MOST_MATCHES, Browser, Row
from scoring.report.curves import Points, with_points

# The colours and dashes in reports.css.
LINE_COLOURS, LINE_DASHES = 8, 3
MOST_CURVES = LINE_COLOURS * LINE_DASHES


def report(request: HttpRequest, slug: str) -> HttpResponse:
    viewer = look_up(request.user, slug, Need.CURATE)
    latest, shown, page = viewer.challenge.reports.first(), viewer.challenge.reports.current(), ""
    if shown:
        page = _body(access.open_report(viewer, "page"), "report-file", "api:ReportTable", slug)
    outdated = shown and shown.fingerprint != fingerprint(viewer.challenge)
    context = {"latest": latest, "report": shown, "body": page, "outdated": outdated}
    obstacle = why_no_report(viewer.challenge) if outdated or not shown else ""
    return challenge_page(request, viewer, "reports/report.html", obstacle=obstacle, **context)


def report_file(request: HttpRequest, slug: str, file: str) -> FileResponse:
    return _send(access.open_report(look_up(request.user, slug, Need.CURATE), file[:200]), file)


def curation(request: HttpRequest, slug: str) -> HttpResponse:
    viewer = look_up(request.user, slug, Need.CURATE)
    has_report = viewer.challenge.reports.current()
    rows = with_verdicts(viewer.challenge, access.open_browser(viewer, "curation").shortlist() if has_report else [])
    listed = {(row["gene"], row["term"]) for row in rows}
    return challenge_page(
        request,
        viewer,
        "reports/curation.html",
        has_report=has_report,
        rows=rows,
        unjudged=next(iter(unjudged_for(signed_in(request), viewer.challenge, rows)), None),
        precision=precision_range(row["verdict"] for row in rows),
        page=paged(
            request,
            [one for one in viewer.challenge.verdicts.select_related("curator") if (one.gene, one.term) not in listed],
        ),
    )


@login_not_required
def browse(request: HttpRequest, slug: str) -> HttpResponse:
    viewer, search = look_up(request.user, slug), request.GET.get("search", "").strip()
    viewer.open_analysis(f"search {search[:200]}".strip())
    report = viewer.challenge.reports.current()
    browser = Browser(folder_of(report)) if report else None
    matches = browser.search(search) if browser else []
    examples = browser.example_terms() if browser and not matches else []
    context = {"has_report": report, "search": search, "cut_off": len(matches) == MOST_MATCHES, "examples": examples}
    return challenge_page(request, viewer, "reports/browse.html", page=paged(request, matches), **context)


@login_not_required
def gene(request: HttpRequest, slug: str, gene: str) -> HttpResponse:
    viewer = look_up(request.user, slug)
    browser, found = access.open_gene(viewer, gene)
    return challenge_page(
        request,
        viewer,
        "reports/gene.html",
        gene=found,
        names=browser.names(found),
        links=links_for(viewer.challenge, Link.Kind.GENE, found),
        mutants=links_for(viewer.challenge, Link.Kind.MUTANT, found),
        annotations=browser.annotations(found),
        **_predictions(request, viewer, browser.predictions_of_gene(found)),
    )


@login_not_required
def term(request: HttpRequest, slug: str, term: str) -> HttpResponse:
    viewer = look_up(request.user, slug)
    browser, found = access.open_term(viewer, term)
    entries = browser.curves(found)
    # In the report's order, which gives each entry the colour that it has there while all are shown.
    shown = with_points(sorted(entries[:MOST_CURVES], key=itemgetter("colour")), found["negatives"])
    return challenge_page(
        request,
        viewer,
        "reports/term.html",
        term=found,
        links=links_for(viewer.challenge, Link.Kind.TERM, found),
        known=browser.known_genes(found),
        curves=list(map(_drawn, count(), shown)),
        entry_count=len(entries),
        **_predictions(request, viewer, browser.predictions_of_term(found, access.PREDICTIONS_PER_TERM)),
    )


@login_not_required
def evidence(request: HttpRequest, slug: str, term: str) -> HttpResponse:
    viewer = look_up(request.user, slug)
    browser, found = access.open_term(viewer, term)
    drawn = access.current_report(viewer).evidence.filter(term=term).first()
    return challenge_page(
        request,
        viewer,
        "reports/evidence.html",
        term=found,
        latest=drawn,
        body=_body(drawn, "evidence-file", "api:EvidenceTable", slug, drawn.pk) if drawn and drawn.archive else "",
        overlaps=overlap_rows(viewer.challenge, browser, found),
    )


@login_not_required
def evidence_file(request: HttpRequest, slug: str, evidence: int, file: str) -> FileResponse:
    return _send(access.open_evidence(look_up(request.user, slug), evidence, file), file)


def _predictions(request: HttpRequest, viewer: Viewer, rows: list[Row]) -> dict[str, object]:
    page = paged(request, rows)
    return {"page": page, "rows": with_verdicts(viewer.challenge, list(page)) if viewer.curates else page}


def _drawn(place: int, curves: Row) -> Row:
    style = f"colour-{place % LINE_COLOURS} dash-{place % LINE_DASHES}"
    return curves | {name: _polyline(curves[name]) for name in ("roc", "precision_recall")} | {"style": style}


def _polyline(points: Points) -> str:
    return " ".join(f"{200 * x:.1f},{200 * (1 - y):.1f}" for x, y in points)


def _body(document: StoredDocument, file_route: str, table_route: str, *keys: object) -> SafeString:
    def other_forms(table: str) -> list[tuple[str, str]]:
        return [
            (form.upper(), f"{reverse(table_route, args=[*keys, table])}?format={form}") for form in ("csv", "json")
        ]

    contents = read_contents(folder_of(document))
    # `body` escapes every text.
    return mark_safe(body(contents, lambda name: reverse(file_route, args=[*keys, name]), other_forms))


def _send(document: StoredDocument, name: str) -> FileResponse:
    folder = folder_of(document)
    if PurePath(name).suffix not in MEDIA_TYPES or name not in read_contents(folder)["files"]:
        raise Http404("There is no such file.")
    return send_file((folder / name).open("rb"), PurePath(name).name)
