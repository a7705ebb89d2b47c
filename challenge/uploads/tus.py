"""Resumable uploads: tus 1.0 with its creation, termination and expiration extensions."""

import binascii
from base64 import b64decode
from typing import Any
from uuid import UUID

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
from challenge.submissions.models import Submission
from challenge.submissions.services import begin_resumable_upload, complete_upload
from challenge.uploads import services
from challenge.uploads.models import Upload
from challenge.uploads.receiving import receive_body
from challenge.web.actions import signed_in
from challenge.web.api import Route
from scoring.limits import Limit

VERSION = "1.0.0"
CHUNK_TYPE = "application/offset+octet-stream"


def _headers(*names: str) -> list[OpenApiParameter]:
    return [OpenApiParameter(name, str, OpenApiParameter.HEADER) for name in ("Tus-Resumable", *names)]


class TusRoute(Route):
    need = Need.TEAM
    parser_classes: list[type[BaseParser]] = []

    def get_permissions(self) -> Any:
        no_permissions: list[BasePermission] = []
        return no_permissions if self.request.method == "OPTIONS" else super().get_permissions()

    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        super().initial(request, *args, **kwargs)
        if request.method != "OPTIONS" and request.headers.get("Tus-Resumable") != VERSION:
            raise Refused(f"Send the header Tus-Resumable: {VERSION}.", 412)

    @property
    def default_response_headers(self) -> dict[str, str]:
        return {"Tus-Resumable": VERSION, "Tus-Version": VERSION, "Cache-Control": "no-store"}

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
        upload = begin_resumable_upload(team, signed_in(request), _file_name(request), length)
        location = request.build_absolute_uri(reverse("api:TusUpload", args=[slug, upload.pk]))
        return Response(status=201, headers={"Location": location, **_progress(upload, slug)})


class TusUpload(TusRoute):
    """One resumable upload. Once it is whole, `Submission-Id` names the submission that it became."""

    def find(self, upload: UUID) -> Upload:
        return get_object_or_404(self.viewer().own_team().uploads, pk=upload)

    def head(self, request: Request, slug: str, upload: UUID) -> Response:
        return Response(headers=_progress(self.find(upload), slug))

    @extend_schema(
        parameters=_headers("Upload-Offset"), request={CHUNK_TYPE: OpenApiTypes.BINARY}, responses={204: None}
    )
    def patch(self, request: Request, slug: str, upload: UUID) -> Response:
        found = self.find(upload)
        if request.content_type != CHUNK_TYPE:
            raise Refused(f"The content type must be {CHUNK_TYPE}.", 415)
        if self.number("Upload-Offset") != found.offset:
            raise Refused(f"The upload is at offset {found.offset}.")
        # Whatever arrived before a connection dropped is kept, so that it need not be sent again.
        chunk = receive_body(request._request, "chunk", found.length - found.offset)
        with chunk.file:
            if chunk.size and found.offset + chunk.size == found.length:
                complete_upload(found, chunk)
            elif chunk.size:
                services.append(found, chunk.file)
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
    submission = Submission.objects.get(upload=upload).pk
    return headers | {
        "Submission-Id": str(submission),
        "Submission-Page": reverse("submission", args=[slug, submission]),
    }


def _file_name(request: Request) -> str:
    pairs = (pair.strip().partition(" ") for pair in request.headers.get("Upload-Metadata", "").split(","))
    metadata = {key: value for key, _, value in pairs}
    try:
        return b64decode(metadata.get("filename") or metadata.get("name", ""), validate=True).decode(errors="replace")
    except (binascii.Error, ValueError):
        raise Refused("The values in Upload-Metadata must be Base64.", 400) from None
