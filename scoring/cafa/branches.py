"""An ontology as CAFA sees it: a graph for each namespace, with merged ids but without retired terms."""

from dataclasses import dataclass
from functools import cached_property
from itertools import groupby
from operator import attrgetter
from pathlib import Path
from typing import NamedTuple

import numpy as np

from scoring.arrays import Bools, Ints
from scoring.cafa.graph import Graph
from scoring.formats.axis import UNKNOWN, Axis
lazy from scoring.formats.stanzas.read import read_stanzas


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


def read_branches(path: Path) -> Branches:
    terms = sorted((stanza for stanza in read_stanzas(path) if not stanza.obsolete), key=attrgetter("namespace", "id"))
    branches, first = [], 0
    for namespace, group in groupby(terms, attrgetter("namespace")):
        own = list(group)
        index = {term.id: at for at, term in enumerate(own)}
        ends = [
            end
            for at, term in enumerate(own)
            for parent in dict.fromkeys(term.is_a + term.part_of)
            if index.get(parent, at) != at
            for end in (at, index[parent])
        ]
        branches.append(Branch(namespace, first, Graph(len(own), *np.array(ends, np.int64).reshape(-1, 2).T.copy())))
        first += len(own)
    ids = [term.id for term in terms]
    current = set(ids)
    merged = {old: at for at, term in enumerate(terms) for old in term.alt_ids if old not in current}
    return Branches(ids, list(merged), np.array(list(merged.values()), np.int64), branches)
