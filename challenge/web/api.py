"""The shapes that every API route takes: a table, a record, or an action."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from typing import Any, ClassVar

from django import forms
from django.http import HttpResponseBase, StreamingHttpResponse
from django.urls import URLPattern, path
from drf_spectacular.utils import extend_schema, extend_schema_view
from rest_framework import exceptions, serializers
from rest_framework.generics import GenericAPIView
from rest_framework.mixins import ListModelMixin
from rest_framework.pagination import PageNumberPagination
from rest_framework.permissions import BasePermission, IsAuthenticated, IsAuthenticatedOrReadOnly
from rest_framework.renderers import BaseRenderer, JSONRenderer
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView, exception_handler

from challenge.disclosure import Need, Viewer, look_up
from challenge.refusal import Refused
from challenge.web.actions import Action, SeveralFiles, signed_in
from scoring.formats.tables import as_text

OPEN_TO_READ: Sequence[type[BasePermission]] = [IsAuthenticatedOrReadOnly]
Serializer = serializers.Serializer[Any]
# JSON can spell these, but no database can store them.
SURROGATE = re.compile("[\ud800-\udfff]")


def handle_exception(error: Exception, context: dict[str, Any]) -> Response | None:
    if isinstance(error, Refused):
        return Response({"detail": str(error)}, error.status)
    return exception_handler(error, context)


class Pages(PageNumberPagination):
    page_size = 100
    page_size_query_param = "page_size"
    max_page_size = 1000


class CsvRenderer(BaseRenderer):
    """Tables are streamed past this; it makes `?format=csv` known, and renders errors."""

    media_type, format = "text/csv", "csv"

    def render(self, data: Any, accepted_media_type: str | None = None, renderer_context: Any = None) -> str:
        return as_text(str(data.get("detail", data))) + "\n"


class Route(GenericAPIView[Any]):
    need: ClassVar[Need] = Need.VIEW

    def viewer(self) -> Viewer:
        return look_up(self.request.user, self.kwargs["slug"], self.need)


class Record(Route):
    def record(self) -> Any:
        raise NotImplementedError

    def get(self, request: Request, **keys: Any) -> Response:
        return Response(self.get_serializer(self.record()).data)


class Table(ListModelMixin, Route):
    pagination_class = Pages
    renderer_classes = [JSONRenderer, CsvRenderer]
    nested: ClassVar[str] = ""
    """A field that holds a list; in CSV, each of its items makes a row."""

    def rows(self) -> Any:
        raise NotImplementedError

    def present(self, rows: Any, /) -> Any:
        """Work that is worth doing only for the rows that are sent."""
        return rows

    def get(self, request: Request, **keys: Any) -> HttpResponseBase:
        if request.accepted_renderer.format == "csv":
            name = request.path.rstrip("/").rpartition("/")[2]
            headers = {"Content-Disposition": f'attachment; filename="{name}.csv"'}
            return StreamingHttpResponse(
                self._csv(self.present(self.rows())), "text/csv; charset=utf-8", headers=headers
            )
        page = self.present(self.paginate_queryset(self.rows()))
        return self.get_paginated_response(self.get_serializer(page, many=True).data)

    def _csv(self, rows: Iterable[Any]) -> Iterator[str]:
        serializer: Any = self.get_serializer()
        columns = [name for name in serializer.fields if name != self.nested]
        columns += list(serializer.fields[self.nested].child.fields) if self.nested else []
        text = io.StringIO()
        writer = csv.writer(text)
        writer.writerow(columns)
        for row in map(serializer.to_representation, rows):
            for item in row.get(self.nested) or [{}]:
                cells = map({**row, **item}.get, columns)
                writer.writerow(as_text(cell) if isinstance(cell, str) else cell for cell in cells)
            if text.tell() > 1 << 16:
                yield text.getvalue()
                text.seek(0)
                text.truncate()
        yield text.getvalue()


class PlainRows(Serializer):
    """For rows that are plain values already: it keeps the listed keys, ten times as fast."""

    @cached_property
    def _names(self) -> list[str]:
        return list(self.get_fields())

    def to_representation(self, instance: Mapping[str, Any]) -> dict[str, Any]:
        return {name: instance[name] for name in self._names if name in instance}


class DoneSerializer(Serializer):
    message = serializers.CharField()
    url = serializers.CharField(help_text="The page that shows the outcome.")
    id = serializers.IntegerField(allow_null=True, help_text="Of what was created.")
    secret = serializers.CharField(help_text="A new token; otherwise empty.")


def api_patterns(readers: Mapping[str, type[APIView]], actions: Iterable[type[Action]]) -> list[URLPattern]:
    """One pattern for each path: it reads with GET, acts with POST, or both."""
    views = dict(readers)
    for action in actions:
        route = action.route.removesuffix("new/")
        views[route] = _with_action(views.get(route, APIView), action)
    return [path(route, view.as_view(), name=view.__name__) for route, view in views.items()]


def _with_action(reader: type[APIView], action: type[Action]) -> type[APIView]:
    creates = action.route.endswith("new/")

    def post(self: APIView, request: Request, **keys: Any) -> Response:
        if not IsAuthenticated().has_permission(request, self):
            raise exceptions.NotAuthenticated
        form = action(signed_in(request), keys, {})
        form.data, form.files = _fields_of(request, form), request.FILES
        if not form.is_valid():
            raise exceptions.ValidationError({name: list(map(str, errors)) for name, errors in form.errors.items()})
        done = form.carry_out()
        return Response(DoneSerializer(done._replace(url=done.url or form.back())).data, 201 if creates else 200)

    schema = extend_schema(
        operation_id=action.url_name.replace("-", "_"),
        description=action.__doc__ or action.heading,
        request=_request_schema(action),
        responses={201 if creates else 200: DoneSerializer},
    )
    name = reader.__name__ if reader is not APIView else action.__name__
    return extend_schema_view(post=schema)(type(name, (reader,), {"post": post, "__doc__": reader.__doc__}))


def _fields_of(request: Request, form: Action) -> dict[str, Any]:
    """What the request leaves out keeps its current or default value, as it would on the page."""
    if not isinstance(request.data, dict):
        raise exceptions.ParseError("Send an object of fields.")
    if any(SURROGATE.search(text) for pair in request.data.items() for text in pair if isinstance(text, str)):
        raise exceptions.ParseError("A text holds half of a surrogate pair.")
    if unknown := set(request.data) - set(form.fields):
        raise exceptions.ValidationError({name: ["There is no such field."] for name in unknown})
    return form.left_out() | {name: request.data[name] for name in request.data}


def _request_schema(action: type[Action]) -> type[Serializer] | None:
    kinds: dict[type[forms.Field], Any] = {
        SeveralFiles: lambda **options: serializers.ListField(child=serializers.FileField(), **options),
        forms.FileField: serializers.FileField,
        forms.BooleanField: serializers.BooleanField,
        forms.FloatField: serializers.FloatField,
        forms.IntegerField: serializers.IntegerField,
        forms.Field: serializers.CharField,
    }
    fields = {}
    for name, field in action.base_fields.items():
        kind = next(kind for form_kind, kind in kinds.items() if isinstance(field, form_kind))
        choices = [str(value) for value, _ in getattr(field, "choices", ())]
        hint = f" One of: {', '.join(choices)}." if 0 < len(choices) < 20 else ""
        required = field.required and field.initial is None and action.route.endswith("new/")
        fields[name] = kind(required=required, help_text=f"{field.help_text}{hint}".strip() or None)
    return type(f"{action.__name__}Serializer", (serializers.Serializer,), fields) if fields else None
