"""Resumable uploads: tus 1.0 with its creation, termination and expiration extensions."""

import binascii
from base64 import b64decode
from typing import Any
from uuid import UUID

from django.http import HttpRequest, HttpResponseBase
from django.shortcuts import get_object_or_404
from django.urls import reverse
from django.utils.http import http_date
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework.parsers import BaseParser
from rest_framework.permissions import BasePermission
from rest_framework.request import Request
from rest_framework.response import Response

from challenge.disclosure import Need
from challenge.refusal import Refused
from challenge.submissions.budgets import make_room
from challenge.submissions.counting import is_outdated
from challenge.submissions.models import Submission
from challenge.submissions.services import add_chunk, begin_resumable_upload
from challenge.uploads import services
from challenge.uploads.models import Upload
from challenge.uploads.receiving import TUS_VERSION, receive_body
from challenge.web.actions import signed_in
from challenge.web.api import Route
from scoring.limits import Limit

CHUNK_TYPE = "application/offset+octet-stream"


def _headers(*names: str) -> list[OpenApiParameter]:
    return [OpenApiParameter(name, str, OpenApiParameter.HEADER) for name in ("Tus-Resumable", *names)]


class TusRoute(Route):
    need = Need.TEAM
    parser_classes: list[type[BaseParser]] = []

    def dispatch(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponseBase:
        # For clients that cannot send PATCH. Only a POST, so that no link can change anything.
        if request.method == "POST":
            request.method = request.headers.get("X-HTTP-Method-Override", "POST").upper()
        return super().dispatch(request, *args, **kwargs)

    def get_permissions(self) -> Any:
        no_permissions: list[BasePermission] = []
        return no_permissions if self.request.method == "OPTIONS" else super().get_permissions()

    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        super().initial(request, *args, **kwargs)
        if request.method != "OPTIONS" and request.headers.get("Tus-Resumable") != TUS_VERSION:
            raise Refused(f"Send the header Tus-Resumable: {TUS_VERSION}.", 412)

    @property
    def default_response_headers(self) -> dict[str, str]:
        return {"Tus-Resumable": TUS_VERSION, "Tus-Version": TUS_VERSION, "Cache-Control": "no-store"}

    def options(self, request: Any, *args: Any, **kwargs: Any) -> Response:
        offer = {"Tus-Extension": "creation,termination,expiration", "Tus-Max-Size": str(Limit.UPLOAD_BYTES.most)}
        return Response(status=204, headers=offer)

    def number(self, header: str) -> int:
        text = self.request.headers.get(header, "")
        if not (text.isascii() and text.isdecimal() and len(text) < 19):
            raise Refused(f"{header} must be a whole number.", 400)
        return int(text)


class TusCreation(TusRoute):
    """Begin a resumable upload (tus 1.0). Name the file in the metadata key `filename`."""

    @extend_schema(parameters=_headers("Upload-Length", "Upload-Metadata"), request=None, responses={201: None})
    def post(self, request: Request, slug: str) -> Response:
        team, length = self.viewer().own_team(), self.number("Upload-Length")
        metadata = request.headers.get("Upload-Metadata", "")
        upload = begin_resumable_upload(team, signed_in(request), _file_name(metadata), length, metadata)
        location = request.build_absolute_uri(reverse("api:TusUpload", args=[slug, upload.pk]))
        return Response(status=201, headers={"Location": location, **_progress(upload, slug)})


class TusUpload(TusRoute):
    """One resumable upload. Once it is whole, `Submission-Id` names the submission that it became.

    `Submission-Outdated: true` says that whoever sends this file again means to make a new one.
    """

    def find(self, upload: UUID) -> Upload:
        return get_object_or_404(self.viewer().own_team().uploads, pk=upload)

    def head(self, request: Request, slug: str, upload: UUID) -> Response:
        found = self.find(upload)
        return Response(
            headers=_progress(found, slug) | ({"Upload-Metadata": found.metadata} if found.metadata else {})
        )

    @extend_schema(
        parameters=_headers("Upload-Offset"), request={CHUNK_TYPE: OpenApiTypes.BINARY}, responses={204: None}
    )
    def patch(self, request: Request, slug: str, upload: UUID) -> Response:
        found = self.find(upload)
        if request.content_type != CHUNK_TYPE:
            raise Refused(f"The content type must be {CHUNK_TYPE}.", 415)
        if self.number("Upload-Offset") != found.offset:
            return Response({"detail": f"The upload is at offset {found.offset}."}, 409, headers=_progress(found, slug))
        make_room(found, found.length - found.offset)
        # Whatever arrived before a connection dropped is kept, so that it need not be sent again.
        chunk = receive_body(request._request, "chunk", found.length - found.offset)
        with chunk.file:
            add_chunk(found, chunk)
        return Response(status=204, headers=_progress(found, slug))

    @extend_schema(parameters=_headers(), responses={204: None})
    def delete(self, request: Request, slug: str, upload: UUID) -> Response:
        found = self.find(upload)
        if found.offset == found.length:
            raise Refused("This upload is a submission now. Withdraw that instead.", 403)
        services.discard(found)
        return Response(status=204)


def _progress(upload: Upload, slug: str) -> dict[str, str]:
    headers = {"Upload-Offset": str(upload.offset), "Upload-Length": str(upload.length)}
    if upload.offset < upload.length:
        return headers | {"Upload-Expires": http_date((upload.touched_at + services.UNFINISHED_LIFE).timestamp())}
    submission = Submission.objects.get(upload=upload)
    return headers | {
        "Submission-Id": str(submission.pk),
        "Submission-Page": reverse("submission", args=[slug, submission.pk]),
        "Submission-Outdated": str(is_outdated(submission)).lower(),
    }


def _file_name(header: str) -> str:
    if not (header.isascii() and header.isprintable()):
        raise Refused("Upload-Metadata must be printable ASCII.", 400)
    pairs = (pair.strip().partition(" ") for pair in header.split(","))
    metadata = {key: value for key, _, value in pairs}
    try:
        return b64decode(metadata.get("filename") or metadata.get("name", ""), validate=True).decode(errors="replace")
    except binascii.Error, ValueError:
        raise Refused("The values in Upload-Metadata must be Base64.", 400) from None
