from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

import nh3
from django import template
from django.utils.html import format_html
from django.utils.safestring import SafeString, mark_safe
from markdown_it import MarkdownIt

from challenge.times import with_zone
from scoring.measures.names import MEASURES

register = template.Library()
BRANCH_TITLES = {"BP": "Biological process", "CC": "Cellular component", "MF": "Molecular function"}
MARKDOWN = MarkdownIt("commonmark", {"html": False}).enable(["table", "strikethrough"])


@register.simple_tag
def measures() -> list[tuple[str, str, str]]:
    """Each measure's name, column heading and title."""
    return [
        (name, "R at 1% FPR" if name.startswith("recall") else name.upper(), title) for name, title in MEASURES.items()
    ]


@register.filter
def markdown(text: str) -> SafeString:
    return mark_safe(nh3.clean(MARKDOWN.render(text)))


@register.filter
def branch_title(branch: str) -> str:
    return BRANCH_TITLES.get(branch, branch.replace("_", " "))


@register.filter
def moment(value: datetime, zone: str = "UTC", seconds: bool = False) -> SafeString:
    offset = (value.astimezone(ZoneInfo(zone)).utcoffset() or timedelta()) // timedelta(minutes=1)
    text = with_zone(value, zone, seconds=seconds)
    return format_html(
        '<time datetime="{}" data-offset="{}">{}</time>', value.isoformat(timespec="seconds"), offset, text
    )


@register.filter
def exact_moment(value: datetime, zone: str = "UTC") -> SafeString:
    return moment(value, zone, seconds=True)


@register.filter
def decimal(value: object) -> str:
    return f"{value:.3f}" if isinstance(value, float | int) else "–"


@register.filter
def signed(value: object) -> str:
    if not isinstance(value, float | int):
        return "–"
    return f"{value:+{'.3f' if isinstance(value, float) else 'd'}}".replace("-", "−")


@register.filter
def percent(share: float) -> str:
    rounded = round(100 * share)
    # An entry just short of half, or of all, must not show as 50% or 100%.
    return f"{rounded - (rounded in (50, 100) and 100 * share < rounded - 1e-9)}%"
