"""Replies to requests that went wrong outside any view's own checks."""

import sys

from django.http import HttpRequest, HttpResponse, HttpResponseBase, JsonResponse
from django.template.loader import render_to_string
from django.views import defaults

from challenge.refusal import DISK_FULL, Refused, means_disk_full


def not_found(request: HttpRequest, exception: Exception) -> HttpResponseBase:
    if request.path.startswith("/api/"):
        return JsonResponse({"detail": "There is no such route. See /api/v1/docs/."}, status=404)
    return defaults.page_not_found(request, exception)


def server_error(request: HttpRequest) -> HttpResponseBase:
    """A form's files are written while middleware reads it, so a refusal of them ends up here too."""
    if isinstance(error := sys.exception(), Refused):
        return refusal_reply(request, error)
    if means_disk_full(error):
        return refusal_reply(request, Refused(DISK_FULL, 507))
    return defaults.server_error(request)


def refusal_reply(request: HttpRequest, refusal: Refused) -> HttpResponse:
    if request.path.startswith("/api/"):
        return JsonResponse({"detail": str(refusal)}, status=refusal.status)
    # Without the request, since the page must not need the database.
    return HttpResponse(render_to_string("refused.html", {"refusal": refusal}), status=refusal.status)
