"""An ontology as CAFA sees it: a graph for each namespace, with merged ids but without retired terms."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from scoring.core.arrays import Bools, Ints
from scoring.core.axis import UNKNOWN, Axis
from scoring.core.graph import Graph


class Branch(NamedTuple):
    namespace: str
    first: int
    """The position of its first term among all terms."""
    graph: Graph

    @property
    def span(self) -> slice:
        return slice(self.first, self.first + self.graph.size)

    def holds(self, terms: Ints) -> Bools:
        return (terms >= self.first) & (terms < self.first + self.graph.size)


@dataclass(frozen=True)
class Branches:
    ids: list[str]
    """The current terms, by namespace and then by id."""
    alt_ids: list[str]
    alt_terms: Ints
    """The term that each of `alt_ids` was merged into."""
    branches: list[Branch]

    @cached_property
    def names(self) -> Axis:
        return Axis(self.ids + self.alt_ids)

    @cached_property
    def _term_of_name(self) -> Ints:
        return np.concatenate([np.arange(len(self.ids)), self.alt_terms, [UNKNOWN]])

    def positions(self, ids: list[str]) -> Ints:
        return self._term_of_name[self.names.positions(ids)]
