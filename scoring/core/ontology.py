"""An ontology reduced to what propagation needs."""

from collections.abc import Iterable, Mapping
from functools import cached_property
from typing import NamedTuple

from scipy.sparse import eye_array

from scoring.core.sparse import Sparse, indicator
from scoring.limits import Limit

GO_BRANCHES = {"biological_process": "BP", "cellular_component": "CC", "molecular_function": "MF"}


class Term(NamedTuple):
    id: str
    name: str
    namespace: str
    is_a: tuple[str, ...] = ()
    part_of: tuple[str, ...] = ()

    @property
    def branch(self) -> str:
        return GO_BRANCHES.get(self.namespace, self.namespace)


class Ontology:
    """The current terms, sorted by id, with only the edges that stay inside a branch."""

    def __init__(self, terms: Iterable[Term], successors: Mapping[str, Iterable[str]]) -> None:
        """`successors` maps each merged or retired id to the ids that replace it, if any."""
        by_id = {term.id: term for term in sorted(terms)}
        self.index = {id_: position for position, id_ in enumerate(by_id)}
        self.successors = {
            old: _current_ids(new, successors, by_id) for old, new in sorted(successors.items()) if old not in by_id
        }

        namespaces = {id_: term.namespace for id_, term in by_id.items()}

        def inside(namespace: str, ids: tuple[str, ...]) -> tuple[str, ...]:
            return ids and tuple(sorted({id_ for id_ in ids if namespaces.get(id_) == namespace}))

        self.terms = [
            Term(id_, name, namespace, inside(namespace, is_a), inside(namespace, part_of))
            for id_, name, namespace, is_a, part_of in by_id.values()
        ]

    def __len__(self) -> int:
        return len(self.terms)

    def positions(self, id_: str) -> list[int]:
        """The current terms that an id stands for: itself, its successors, or none."""
        if id_ not in self.index and id_ not in self.successors:
            id_ = id_.upper()
        return [self.index[current] for current in self.successors.get(id_, (id_,)) if current in self.index]

    @cached_property
    def ancestors(self) -> Sparse:
        """Terms × terms, with a one where the column is the row or lies above it. Cycles are fine."""
        edges = [
            (child, self.index[parent]) for child, term in enumerate(self.terms) for parent in term.is_a + term.part_of
        ]
        reach = indicator(edges, (len(self), len(self))) + eye_array(len(self), format="csr")
        levels = 1
        while (further := (reach @ reach).sign()).nnz > reach.nnz:
            Limit.DEPTH.check(levels + 1)
            reach, levels = further, 2 * levels
        closure: Sparse = further
        return closure

    def propagate(self, direct: Sparse) -> Sparse:
        """Genes × terms, with a one for each direct annotation and everything above it."""
        return (direct @ self.ancestors).sign()


def _current_ids(
    ids: Iterable[str], successors: Mapping[str, Iterable[str]], current: Mapping[str, Term]
) -> tuple[str, ...]:
    reached, pending = set(), list(ids)
    while pending:
        if (id_ := pending.pop()) not in reached:
            reached.add(id_)
            pending.extend(() if id_ in current else successors.get(id_, ()))
    return tuple(sorted(reached & current.keys()))
