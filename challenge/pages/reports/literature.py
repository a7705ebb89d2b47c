"""Addresses of the literature that curators search and cite."""

import re
from collections.abc import Iterator
from urllib.parse import quote, urlencode

PUBMED = "https://pubmed.ncbi.nlm.nih.gov/"
# A bare number is a PubMed id only if it stands alone: in a citation, it is a year or a page.
IDENTIFIER = re.compile(
    r"(?:\b(?:PMID|PubMed):? ?|^(?=\d+$))(?P<pmid>\d{1,9})\b|\b(?P<doi>10\.\d{4,9}/\S*[^\s.,;)\]])",
    re.IGNORECASE | re.ASCII,
)


def pubmed_search(*subjects: str) -> str:
    return f"{PUBMED}?{urlencode({'term': ' AND '.join(f'({subject})' for subject in subjects)})}"


def cited_parts(reference: str) -> Iterator[tuple[str, str]]:
    """The whole text in pieces, each with its address, if it has one."""
    done = 0
    for match in IDENTIFIER.finditer(reference):
        yield reference[done : match.start()], ""
        yield match[0], f"{PUBMED}{match['pmid']}/" if match["pmid"] else f"https://doi.org/{quote(match['doi'])}"
        done = match.end()
    yield reference[done:], ""
