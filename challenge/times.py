"""Times are always entered and shown with their zone."""

import re
from datetime import datetime
from functools import cache
from zoneinfo import ZoneInfo, available_timezones

from django.utils.dateparse import parse_datetime


@cache
def zone_choices() -> list[tuple[str, str]]:
    return [(name, name) for name in ("UTC", *sorted(name for name in available_timezones() if "/" in name))]


def with_zone(moment: datetime, zone: str, *, seconds: bool = False) -> str:
    """Such as `4 Feb 2027, 17:00 CET (UTC+01:00)`. Abbreviations alone are ambiguous."""
    local = moment.astimezone(ZoneInfo(zone))
    text, name, offset = f"{local.day} {local:%b %Y, %H:%M}" + f":{local:%S}" * seconds, f"{local:%Z}", f"{local:%z}"
    if name == "UTC":
        return f"{text} UTC"
    offset = f"UTC{offset[:3]}:{offset[3:]}"
    return f"{text} {name} ({offset})" if name.isalpha() else f"{text} {offset}"


def for_input(moment: datetime, zone: str) -> str:
    return f"{moment.astimezone(ZoneInfo(zone)):%Y-%m-%dT%H:%M}"


def from_input(text: str, zone: str, current: datetime | None = None) -> datetime:
    """Raises ValueError with a message for the user. A time that was not edited stays exactly as it is."""
    if current and text == for_input(current, zone):
        return current
    moment = parse_datetime(text)
    # Python would read a date alone as the start of that day, where most people mean its end.
    if moment and not re.search(r"\d[Tt ]\d", text):
        raise ValueError("Give the time of day too, as in 2027-03-01T17:00.")
    if moment is None or not 2000 <= moment.year < 3000:
        raise ValueError("Write a date and time like 2027-03-01T17:00.")
    if moment.tzinfo:
        return moment
    local = moment.replace(tzinfo=ZoneInfo(zone))
    if local.utcoffset() != local.replace(fold=1).utcoffset():
        raise ValueError(f"The clocks change in {zone} then, so this time occurs twice or not at all.")
    return local
