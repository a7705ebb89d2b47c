"""Keep slow uploads from using up the threads that serve pages."""

import threading
from collections import Counter

from django.conf import settings
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from knox.auth import TokenAuthentication
from rest_framework.exceptions import AuthenticationFailed

from challenge.refusal import DISK_FULL
from challenge.storage.disk import has_room
from challenge.uploads.receiving import TUS_VERSION, declared_length
from challenge.web.unreadable import Handler
from scoring.limits import Limit

SMALL_BODY_BYTES = 1 << 16
FORM_OVERHEAD_BYTES = 1 << 20
STALL_SECONDS = 60
UPLOADS_PER_PERSON = 8


class UploadGate:
    """A large body is read only from someone who is signed in, and only while a thread can be spared."""

    def __init__(self, get_response: Handler) -> None:
        self.get_response = get_response
        self.lock = threading.Lock()
        self.under_way: Counter[int] = Counter()

    def __call__(self, request: HttpRequest) -> HttpResponseBase:
        length = declared_length(request)
        if length != 0 and (socket := request.META.get("gunicorn.socket")):
            socket.settimeout(STALL_SECONDS)
        if length is not None and length <= SMALL_BODY_BYTES:
            return self.get_response(request)
        if (person := _person(request)) is None:
            return _refusal("Sign in, or send a valid token, before you upload.", 401)
        if length and length > Limit.UPLOAD_BYTES.most + FORM_OVERHEAD_BYTES:
            return _refusal(f"The upload is over the limit of {Limit.UPLOAD_BYTES.most:,} bytes.", 413)
        if not has_room(length or 0):
            return _refusal(DISK_FULL, 507)
        with self.lock:
            if self.under_way.total() >= settings.UPLOAD_THREADS or self.under_way[person] >= UPLOADS_PER_PERSON:
                return _refusal("Too many uploads are under way. Try again in a moment.", 503, {"Retry-After": "5"})
            self.under_way[person] += 1
        try:
            return self.get_response(request)
        finally:
            with self.lock:
                self.under_way -= Counter([person])


def _person(request: HttpRequest) -> int | None:
    if request.user.is_authenticated:
        return int(request.user.pk)
    try:
        found = TokenAuthentication().authenticate(request)
    except AuthenticationFailed:
        return None
    return int(found[0].pk) if found else None


def _refusal(message: str, status: int, headers: dict[str, str] | None = None) -> HttpResponse:
    return HttpResponse(f"{message}\n", "text/plain", status, headers={"Tus-Resumable": TUS_VERSION, **(headers or {})})
