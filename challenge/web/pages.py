"""What the pages share."""

from typing import Any

from django.contrib.auth.decorators import login_not_required
from django.core.paginator import Page, Paginator
from django.db import DatabaseError, connection
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render

from challenge.disclosure import Viewer

ROWS_PER_PAGE = 50


def challenge_page(request: HttpRequest, viewer: Viewer, template: str, **context: Any) -> HttpResponse:
    challenge = viewer.challenge
    return render(request, template, {"viewer": viewer, "challenge": challenge, "zone": challenge.time_zone, **context})


def paged(request: HttpRequest, rows: Any) -> Page[Any]:
    return Paginator(rows, ROWS_PER_PAGE).get_page(request.GET.get("page"))


@login_not_required
def health(request: HttpRequest) -> HttpResponse:
    try:
        with connection.cursor() as cursor:
            cursor.execute("SELECT 1")
    except DatabaseError:
        return JsonResponse({"status": "the database is out of reach"}, status=503)
    return JsonResponse({"status": "ok"})
