"""Turn away requests that PostgreSQL or the token check would answer with a server error."""

from collections.abc import Callable

from django.http import HttpRequest, HttpResponseBadRequest, HttpResponseBase

Handler = Callable[[HttpRequest], HttpResponseBase]


def refuse_unreadable(get_response: Handler) -> Handler:
    def handle(request: HttpRequest) -> HttpResponseBase:
        if "\0" in request.path or "%00" in request.META.get("QUERY_STRING", ""):
            return HttpResponseBadRequest("The address holds a NUL character.\n", "text/plain")
        if not request.headers.get("Authorization", "").isascii():
            return HttpResponseBadRequest("A token has only letters and digits.\n", "text/plain")
        return get_response(request)

    return handle
