"""An ontology's current terms, their links, and the old ids that lead to them."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate, chain, repeat
from operator import itemgetter
from typing import NamedTuple, Self

import numpy as np

from scoring.core.arrays import Bools, Ints, Pairs
from scoring.core.axis import UNKNOWN, Axis
from scoring.core.graph import Graph
lazy from scoring.core.sparse import Sparse, indicator_at

GO_BRANCHES = {"biological_process": "BP", "cellular_component": "CC", "molecular_function": "MF"}


type TermFields = tuple[str, str, str, Sequence[str], Sequence[str]]
"""A `Term`, or a plain tuple like one, which is quicker to make."""


class Term(NamedTuple):
    id: str
    name: str
    namespace: str
    is_a: tuple[str, ...] = ()
    part_of: tuple[str, ...] = ()

    @property
    def branch(self) -> str:
        return GO_BRANCHES.get(self.namespace, self.namespace)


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


@dataclass(frozen=True, eq=False, repr=False)
class Ontology:
    """Held by columns, which load from the cache several times as fast as a list of terms would."""

    ids: list[str]
    """The current terms, by namespace and then by id."""
    titles: list[str]
    sizes: dict[str, int]
    """The number of terms in each namespace."""
    merged: dict[str, str]
    """The current term that each `alt_id` stands for."""
    replaced: dict[str, list[str]]
    """For each merged or retired id, the ids that its file gives in its place. Those may be retired too."""
    is_a: Ints
    part_of: Ints
    """Links × (child, parent), only inside a namespace."""

    @classmethod
    def of(
        cls, terms: Iterable[TermFields], merged: Mapping[str, str] = {}, replaced: Mapping[str, list[str]] = {}
    ) -> Self:
        ids, titles, namespaces, *relations = zip(*sorted(terms, key=itemgetter(2, 0)), strict=True)
        index, sizes = dict(zip(ids, range(len(ids)), strict=True)), dict(Counter(namespaces))
        branch_of = np.repeat(np.arange(len(sizes)), list(sizes.values()))

        def links(listed: Sequence[Sequence[str]]) -> Ints:
            children = np.repeat(np.arange(len(ids)), list(map(len, listed)))
            parents = np.fromiter(map(index.get, chain.from_iterable(listed), repeat(UNKNOWN)), np.int64)
            kept = (parents != UNKNOWN) & (parents != children) & (branch_of[parents] == branch_of[children])
            return np.column_stack([children[kept], parents[kept]])

        return cls(
            list(ids),
            list(titles),
            sizes,
            {old: new for old, new in merged.items() if old not in index},
            {old: new for old, new in replaced.items() if old not in index},
            *map(links, relations),
        )

    def __len__(self) -> int:
        return len(self.ids)

    @cached_property
    def index(self) -> dict[str, int]:
        return {id_: position for position, id_ in enumerate(self.ids)}

    @cached_property
    def terms(self) -> list[Term]:
        def parents(links: Ints) -> list[tuple[str, ...]]:
            found: list[tuple[str, ...]] = [()] * len(self)
            for child, parent in zip(*_distinct(links).tolist(), strict=True):
                found[child] += (self.ids[parent],)
            return found

        titles = (" ".join(title.split()) or id_ for id_, title in zip(self.ids, self.titles, strict=True))
        namespaces = Counter(self.sizes).elements()
        return list(map(Term, self.ids, titles, namespaces, parents(self.is_a), parents(self.part_of), strict=True))

    @cached_property
    def graph(self) -> Graph:
        return Graph(len(self), *_distinct(np.vstack([self.is_a, self.part_of])))

    @cached_property
    def branches(self) -> list[Branch]:
        numbers = np.repeat(np.arange(len(self.sizes)), list(self.sizes.values()))
        starts = zip(self.sizes, accumulate(self.sizes.values(), initial=0), strict=False)
        return [Branch(*start, self.graph.among(numbers == number)) for number, start in enumerate(starts)]

    @cached_property
    def names(self) -> Axis:
        """The current ids, and then the merged ones."""
        return Axis([*self.ids, *self.merged])

    def positions(self, ids: list[str]) -> Ints:
        """By CAFA's rule: a merged id stands for its term, and a retired one is unknown."""
        return self._term_of_name[self.names.positions(ids)]

    @cached_property
    def _term_of_name(self) -> Ints:
        return np.concatenate([np.arange(len(self)), self.names.positions(self.merged.values()), [UNKNOWN]])

    def current(self, id_: str) -> list[int]:
        """By a build's rule: the positions of the term itself, or of all that replace it."""
        if id_ not in self.index and id_ not in self.successors:
            id_ = id_.upper()
        return [self.index[new] for new in self.successors.get(id_, (id_,)) if new in self.index]

    @cached_property
    def successors(self) -> dict[str, tuple[str, ...]]:
        """The current ids that each merged or retired one leads to."""

        def follow(old: str) -> tuple[str, ...]:
            reached, pending = set(), [old]
            while pending:
                if (id_ := pending.pop()) not in reached:
                    reached.add(id_)
                    pending += self.replaced.get(id_, ())
            return tuple(sorted(id_ for id_ in reached if id_ in self.index))

        return {old: follow(old) for old in sorted(self.replaced)}

    def propagate(self, direct: Sparse) -> Sparse:
        """Genes × terms, with a one for each direct annotation and everything above it."""
        implied = self.graph.implied(Pairs.of(*direct.nonzero()))
        return indicator_at(implied.genes, implied.terms, direct.shape)

    def below(self, terms: Sequence[int]) -> Sparse:
        """All terms × these, with a one where the row is the column or lies below it."""
        downward = Graph(len(self), self.graph.parents, self.graph.children)
        implied = downward.implied(Pairs.of(range(len(terms)), terms))
        return indicator_at(implied.terms, implied.genes, (len(self), len(terms)))


def _distinct(links: Ints) -> Ints:
    """The children, in order, and their parents."""
    pairs = Pairs.of(links[:, 1], links[:, 0])
    return np.stack([pairs.terms, pairs.genes])
