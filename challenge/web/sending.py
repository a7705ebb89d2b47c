"""Send the figures and tables that an analysis made. Whoever calls this has asked the disclosure policy."""

from collections.abc import Sequence
from pathlib import PurePath
from typing import IO

from django.http import FileResponse
from drf_spectacular.utils import extend_schema, extend_schema_view
from rest_framework import serializers

from challenge.web.api import PlainRows, Serializer, Table

MEDIA_TYPES = {".svg": "image/svg+xml", ".pdf": "application/pdf", ".tsv": "text/tab-separated-values; charset=utf-8"}
# Matplotlib styles its SVG inline. No script may run in one.
FILE_HEADERS = {
    "Cache-Control": "private, no-cache",
    "Content-Security-Policy": "default-src 'none'; img-src data:; style-src 'unsafe-inline'; frame-ancestors 'none'",
}


def send_file(file: IO[bytes], name: str) -> FileResponse:
    ending = PurePath(name).suffix
    return FileResponse(
        file, as_attachment=ending != ".svg", filename=name, content_type=MEDIA_TYPES[ending], headers=FILE_HEADERS
    )


@extend_schema_view(get=extend_schema(responses=dict))
class StoredTable(Table):
    """A table whose columns are known only once it has been looked up."""

    def header(self) -> Sequence[str]:
        raise NotImplementedError

    def get_serializer_class(self) -> type[Serializer]:
        header = () if getattr(self, "swagger_fake_view", False) else self.header()
        return type("RowSerializer", (PlainRows,), {name: serializers.ReadOnlyField() for name in header})
