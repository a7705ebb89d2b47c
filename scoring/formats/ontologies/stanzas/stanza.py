"""One term as its file states it, before any link is checked."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import lru_cache

PART_OF = frozenset(("part_of", "BFO:0000050", "OBO_REL:part_of", "obo:part_of"))
OBO_IRI = re.compile(r"https?://purl\.(?:obolibrary\.org/obo|org/obo/owl)/(?:.*[#/])?(?:(part_of)|(\w+?)_([^_]+))")


@dataclass(slots=True)
class Stanza:
    id: str = ""
    line: int | None = None
    name: str = ""
    namespace: str = ""
    obsolete: bool = False
    alt_ids: list[str] = field(default_factory=list)
    is_a: list[str] = field(default_factory=list)
    part_of: list[str] = field(default_factory=list)
    replaced_by: list[str] = field(default_factory=list)

    def annotate(self, predicate: str, value: str) -> None:
        """Take in an OWL annotation. OBO-graph JSON has the same ones."""
        match local_name(predicate):
            case "label":
                self.name = self.name or _encodable(value).strip()
            case "hasOBONamespace":
                self.namespace = as_word(value)
            case "hasAlternativeId":
                self.alt_ids.append(short_id(value))
            case "IAO_0100001":
                self.replaced_by.append(short_id(value))
            case "deprecated":
                self.obsolete = value.strip().lower() in ("true", "1")

    @property
    def described(self) -> bool:
        """OWL declares every class that it mentions, even one that OBO would leave undefined."""
        return bool(self.name or self.namespace or self.obsolete or self.is_a or self.part_of)


def with_namespace(stanzas: Iterable[Stanza], default: str) -> list[Stanza]:
    stanzas = list(stanzas)
    for stanza in stanzas:
        stanza.namespace = stanza.namespace or default or "terms"
    return stanzas


def as_word(text: str) -> str:
    """A namespace as OBO can hold it."""
    return "_".join(re.sub("[!{]", " ", _encodable(text)).split())


def _encodable(text: str) -> str:
    # JSON can spell half of a surrogate pair, which no file can hold.
    return text.encode(errors="replace").decode()


def short_id(iri: str) -> str:
    """`http://purl.obolibrary.org/obo/GO_0005634` gives `GO:0005634`. Other ids stay as they are."""
    found = OBO_IRI.fullmatch(iri) if len(iri := iri.strip()) < 300 else None
    return (found[1] or f"{found[2]}:{found[3]}") if found else iri


@lru_cache(1000)
def local_name(iri: str) -> str:
    return re.split("[#/}:]", iri)[-1]
