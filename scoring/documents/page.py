"""Render a document's contents as HTML, for its own index.html and for the site."""

from collections.abc import Callable, Iterable
from html import escape
from numbers import Integral, Real
from typing import Any, TypedDict

STYLE = """
:root { color-scheme: light dark; }
body { max-width: 60rem; margin: 0 auto; padding: 1rem; font: 1rem/1.5 system-ui, sans-serif; }
h2 { margin-top: 2.5rem; }
figure { margin: 1.5rem 0 0.5rem; break-inside: avoid; }
img { width: 100%; background: #fff; }
figcaption, details { margin: 0.5rem 0; font-size: 0.9rem; }
summary { cursor: pointer; }
.scroll { overflow-x: auto; }
table { border-collapse: collapse; font-variant-numeric: tabular-nums; }
th, td { padding: 0.2rem 0.6rem; border-bottom: 1px solid #8886; text-align: left; white-space: nowrap; }
.number { text-align: right; }
"""


class Contents(TypedDict):
    title: str
    blocks: list[dict[str, Any]]
    files: list[str]


def whole_page(contents: Contents) -> str:
    title = escape(contents["title"])
    return (
        '<!doctype html>\n<html lang="en"><head><meta charset="utf-8">'
        '<meta name="viewport" content="width=device-width, initial-scale=1">'
        f"<title>{title}</title><style>{STYLE}</style></head>\n<body><h1>{title}</h1>\n{body(contents)}</body></html>\n"
    )


def body(
    contents: Contents,
    file_url: Callable[[str], str] = str,
    other_forms: Callable[[str], Iterable[tuple[str, str]]] = lambda table: (),
) -> str:
    """`other_forms` gives the label and address of each further form of a table."""
    sections = [block["title"] for block in contents["blocks"] if block["kind"] == "section"]
    items = "".join(f'<li><a href="#part-{at}">{escape(title)}</a></li>' for at, title in enumerate(sections, 1))
    parts, figures = [f'<nav aria-label="Contents"><ol>{items}</ol></nav>'], 0
    for block in contents["blocks"]:
        match block["kind"]:
            case "section":
                at = sections.index(block["title"]) + 1
                parts.append(f'<h2 id="part-{at}">{at}. {escape(block["title"])}</h2>')
            case "note":
                parts.append(f"<p>{escape(block['text'])}</p>")
            case "figure":
                figures += 1
                parts.append(_figure(block, figures, file_url))
            case _:
                forms = [("TSV", file_url(f"tables/{block['name']}.tsv")), *other_forms(block["name"])]
                parts.append(_table(block, forms))
    return "\n".join(parts)


def _figure(block: dict[str, Any], number: int, file_url: Callable[[str], str]) -> str:
    forms = [(ending.upper(), file_url(f"figures/{block['name']}.{ending}")) for ending in ("svg", "pdf")]
    title = escape(block["title"])
    return (
        f'<figure><img src="{escape(forms[0][1])}" alt="{title}"><figcaption><strong>Figure {number}: {title}.'
        f"</strong> {escape(block['caption'])} {_links(forms)}</figcaption></figure>"
    )


def _table(block: dict[str, Any], forms: list[tuple[str, str]]) -> str:
    count, shown = block["count"], len(block["rows"])
    head = "".join(
        f'<th scope="col"{"" if name in block["texts"] else " class=number"}>{escape(name)}</th>'
        for name in block["header"]
    )
    rows = "".join(f"<tr>{''.join(map(_cell, row))}</tr>" for row in block["rows"])
    rest = f"<p>These are the first {shown} rows; the file has all {count:,}.</p>" if count > shown else ""
    return (
        f"<details><summary>Table: {escape(block['title'])} ({count:,} row{'s' * (count != 1)})"
        f'</summary><div class="scroll" tabindex="0"><table><thead><tr>{head}</tr></thead><tbody>{rows}</tbody>'
        f"</table></div>{rest}<p>This table as {_links(forms)}</p></details>"
    )


def _cell(value: Any) -> str:
    if isinstance(value, Integral):
        return f'<td class="number">{int(value):,}</td>'
    if isinstance(value, Real):
        return f'<td class="number">{float(value):{".1e" if 0 < abs(float(value)) < 0.001 else ",.3f"}}</td>'
    return '<td class="number">–</td>' if value is None else f"<td>{escape(value)}</td>"


def _links(forms: Iterable[tuple[str, str]]) -> str:
    return " · ".join(f'<a href="{escape(url)}">{label}</a>' for label, url in forms)
