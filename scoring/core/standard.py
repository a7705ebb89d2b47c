"""A gold standard for one function: ordered tiers of positives, negatives and withheld genes."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from difflib import get_close_matches
from functools import cached_property
from typing import NamedTuple, Self

from scoring.errors import InputError, quoted

NEGATIVE, WITHHELD = "negative", "withheld"
RESERVED = {NEGATIVE: NEGATIVE, "negatives": NEGATIVE, WITHHELD: WITHHELD}
NO_TIERS = ("neg", "na", "n/a", "nan", "none", "unknown", "excluded", "?", "-", "-1")
# Each tier is a panel of a figure and a round of training.
MOST_TIERS = 20


def could_be_a_tier(name: str) -> bool:
    """A slip of the pen in `negative` must not turn genes into positives."""
    return bool(name) and name.casefold() not in NO_TIERS and not get_close_matches(name.casefold(), RESERVED, 1, 0.8)


class StandardVersion(NamedTuple):
    name: str
    """Of its last tier."""
    positives: frozenset[str]
    negatives: frozenset[str]


@dataclass(frozen=True)
class Standard:
    """Version k counts tiers 1 to k as positive. Withheld genes count in no version.

    >>> standard = Standard({"old": frozenset("a"), "new": frozenset("bc")}, negatives=frozenset("bz"))
    >>> [(sorted(version.positives), sorted(version.negatives)) for version in standard.versions]
    [(['a'], ['b', 'z']), (['a', 'b', 'c'], ['z'])]
    """

    tiers: Mapping[str, frozenset[str]]
    negatives: frozenset[str]
    withheld: frozenset[str] = frozenset()

    @cached_property
    def versions(self) -> list[StandardVersion]:
        versions = []
        positives: frozenset[str] = frozenset()
        for name, genes in self.tiers.items():
            positives |= genes - self.withheld
            versions.append(StandardVersion(name, positives, self.negatives - positives - self.withheld))
        return versions

    @cached_property
    def genes(self) -> list[str]:
        return sorted(self.negatives.union(self.withheld, *self.tiers.values()))

    def withholding(self, genes: Iterable[str]) -> Self:
        return replace(self, withheld=self.withheld.union(genes))

    def with_tier(self, name: str, genes: Iterable[str]) -> Self:
        """Only genes that are not positive yet join the tier, so every earlier version stays as it was."""
        name = name.strip()
        if not could_be_a_tier(name) or name.casefold() in map(str.casefold, self.tiers):
            raise InputError(f"the name {quoted(name)} is taken or reserved; give the tier another")
        if len(self.tiers) >= MOST_TIERS:
            raise InputError(f"over the limit of {MOST_TIERS} tiers")
        new = frozenset(genes).difference(self.withheld, *self.tiers.values())
        if not new:
            raise InputError(f"the tier {quoted(name)} would add no gene that is not positive or withheld already")
        grown = replace(self, tiers={**self.tiers, name: new})
        if not grown.versions[-1].negatives:
            raise InputError(f"the tier {quoted(name)} would leave no negative gene")
        return grown

    def extends(self, earlier: Standard) -> bool:
        """Whether this has all of the other's versions, unchanged, and perhaps more."""
        return self.versions[: len(earlier.versions)] == earlier.versions
