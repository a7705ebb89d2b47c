"""What the pages share."""

from typing import Any

from django.core.paginator import Page, Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from challenge.disclosure import Viewer

ROWS_PER_PAGE = 50


def challenge_page(request: HttpRequest, viewer: Viewer, template: str, **context: Any) -> HttpResponse:
    challenge = viewer.challenge
    return render(request, template, {"viewer": viewer, "challenge": challenge, "zone": challenge.time_zone, **context})


def paged(request: HttpRequest, rows: Any, size: int = ROWS_PER_PAGE) -> Page[Any]:
    return Paginator(rows, size).get_page(request.GET.get("page"))
