"""Links from the browser to term and gene databases and to mutant collections."""

import re
from collections.abc import Mapping
from urllib.parse import quote

from django.core.exceptions import ValidationError
from django.core.validators import URLValidator

from challenge.accounts.models import User
from challenge.audit.log import record
from challenge.challenges.models import Challenge
from challenge.reports.models import Link
from scoring.errors import quoted

PLACEHOLDERS = {Link.Kind.TERM: ("id", "name"), Link.Kind.GENE: ("id", "symbol"), Link.Kind.MUTANT: ("id", "symbol")}
PLACEHOLDER = re.compile(r"\{([^{}]*)\}")
LINE = re.compile(r"(?P<label>\S.{0,59}?)[\s|]+(?P<pattern>https?://[^\s{}/]+/\S{1,400})", re.IGNORECASE)
MOST_LINKS = 10


def parse_links(kind: str, text: str) -> list[Link]:
    """Each line is a label and then an address with a placeholder."""
    allowed, links = PLACEHOLDERS[Link.Kind(kind)], []
    for number, line in enumerate(text.splitlines(), 1):
        if not line.strip():
            continue
        if not (match := LINE.fullmatch(line.strip())):
            cause = "write a short label, then an address that starts with https:// or http://"
            raise ValidationError(f"Line {number}, {quoted(line)}: {cause}.")
        # A browser's address bar gives the braces encoded.
        pattern = re.sub("(?i)%7B(\\w+)%7D", r"{\1}", match["pattern"])
        if not (used := set(PLACEHOLDER.findall(pattern))) or used - set(allowed):
            raise ValidationError(f"Line {number}: the address needs {{{'} or {'.join(allowed)}}}, and no other.")
        URLValidator(message=f"Line {number}: this is not a valid address.")(PLACEHOLDER.sub("x", pattern))
        links.append(Link(kind=kind, label=match["label"], pattern=pattern))
    if len(links) > MOST_LINKS:
        raise ValidationError(f"Give at most {MOST_LINKS} links.")
    return links


def set_links(challenge: Challenge, actor: User, by_kind: Mapping[str, list[Link]]) -> None:
    """Other kinds keep theirs."""
    links = [link for own in by_kind.values() for link in own]
    with challenge.locked():
        challenge.links.filter(kind__in=by_kind).delete()
        challenge.links.add(*links, bulk=False)
        record(challenge, actor, "set the link patterns", "; ".join(map(str, links)))


def links_for(challenge: Challenge, kind: str, names: Mapping[str, str]) -> list[tuple[str, str]]:
    """Each link's label and address."""
    return [
        (link.label, PLACEHOLDER.sub(lambda match: quote(names[match[1]], safe=":"), link.pattern))
        for link in challenge.links.filter(kind=kind)
    ]
