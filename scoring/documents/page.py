"""Render a document's contents as HTML, for its own index.html and for the site."""

from collections.abc import Callable, Iterable
from functools import cache
from typing import Any, TypedDict

lazy import jinja2


class Contents(TypedDict):
    title: str
    blocks: list[dict[str, Any]]
    files: list[str]


def whole_page(contents: Contents) -> str:
    return _templates().get_template("page.html").render(title=contents["title"], body=body(contents))


def body(
    contents: Contents,
    file_url: Callable[[str], str] = str,
    other_forms: Callable[[str], Iterable[tuple[str, str]]] = lambda table: (),
) -> str:
    """`other_forms` gives the label and address of each further form of a table."""
    return _templates().get_template("body.html").render(contents, file_url=file_url, other_forms=other_forms)


@cache
def _templates() -> jinja2.Environment:
    loader = jinja2.PackageLoader("scoring.documents")
    templates = jinja2.Environment(
        loader=loader, autoescape=True, undefined=jinja2.StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    templates.filters["number"] = _number
    return templates


def _number(value: float | None) -> str:
    if isinstance(value, int):
        return f"{value:,}"
    return "–" if value is None else format(value, ".1e" if 0 < abs(value) < 0.001 else ",.3f")
