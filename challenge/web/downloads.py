"""Send stored files. Whoever calls this has asked the disclosure policy."""

import re
from pathlib import PurePath

from django.core.files.storage import default_storage
from django.http import FileResponse
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request

BYTES = "application/octet-stream"
returns_file = extend_schema(responses={(200, BYTES): OpenApiTypes.BINARY})


def send_stored(request: Request, stored_name: str, file_name: str) -> FileResponse:
    """Honours `Range: bytes=N-`, which is what a resumed download asks for."""
    file, size = default_storage.open(stored_name), default_storage.size(stored_name)
    tag = f'"{PurePath(stored_name).stem}"'
    headers = {"Accept-Ranges": "bytes", "ETag": tag, "Cache-Control": "private, no-cache"}
    wanted = re.fullmatch(r"bytes=(\d{1,18})-", request.headers.get("Range", ""))
    if wanted and int(wanted[1]) < size and request.headers.get("If-Range", tag) == tag:
        file.seek(int(wanted[1]))
        headers["Content-Range"] = f"bytes {wanted[1]}-{size - 1}/{size}"
    status = 206 if "Content-Range" in headers else 200
    return FileResponse(
        file, as_attachment=True, filename=file_name, content_type=BYTES, status=status, headers=headers
    )
