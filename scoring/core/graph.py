"""The links of an ontology as arrays, and the propagation of scores and annotations through them.

It needs NumPy alone: importing SciPy would take a good part of a whole evaluation's time.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from scoring.core.arrays import Bools, Ints, Pairs
from scoring.limits import Limit

Grid = NDArray[np.unsignedinteger[Any]]
"""Terms × genes."""

CELLS_AT_ONCE = 1 << 23


class Layer(NamedTuple):
    """Parents whose children are all settled, those with the most children first."""

    parents: Ints
    children: list[Ints]
    """Every parent's first child, then the second child of those that have one, and so on."""
    cyclic: bool


@dataclass(frozen=True)
class Graph:
    size: int
    children: Ints
    parents: Ints
    """With `children`, the two ends of each edge."""

    @property
    def roots(self) -> Bools:
        roots: Bools = np.bincount(self.children, minlength=self.size) == 0
        return roots

    def above(self, *terms: Ints) -> Bools:
        """These terms and all their ancestors."""
        reached = np.zeros(self.size, bool)
        for some in terms:
            reached[some] = True
        levels = 0
        while len(new := self.parents[reached[self.children] & ~reached[self.parents]]):
            Limit.DEPTH.check(levels := levels + 1)
            reached[new] = True
        return reached

    def among(self, kept: Bools) -> Graph:
        """The kept terms, numbered afresh, with the edges between them."""
        inside, renumbered = kept[self.children] & kept[self.parents], np.cumsum(kept) - 1
        return Graph(int(kept.sum()), renumbered[self.children[inside]], renumbered[self.parents[inside]])

    def propagate(self, grid: Grid, *, fill: bool = False, better: np.ufunc = np.maximum) -> None:
        """Raise each parent to its best child, in place. With `fill`, only a parent that is at zero."""
        for layer in self.layers:
            own = grid[layer.parents]
            while True:
                best = grid[layer.children[0]]
                for children in layer.children[1:]:
                    better(best[: len(children)], grid[children], out=best[: len(children)])
                if fill:
                    best *= own == 0
                better(best, own, out=best)
                settled = not layer.cyclic or np.array_equal(best, grid[layer.parents])
                grid[layer.parents] = best
                if settled:
                    break

    def implied(self, direct: Pairs) -> Pairs:
        """The pairs, and those of all their terms' ancestors."""
        used = self.above(direct.terms)
        graph, terms, rows = self.among(used), np.flatnonzero(used), (np.cumsum(used) - 1)[direct.terms]
        gene_count = int(direct.genes.max(initial=0)) + 1
        # Each gene is one bit of a cell.
        width = min(max(CELLS_AT_ONCE // max(graph.size, 1), 1), gene_count // 8 + 1)
        genes_found, terms_found = [], []
        for start in range(0, gene_count, 8 * width):
            grid = np.zeros((graph.size, width), np.uint8)
            inside = (direct.genes >= start) & (direct.genes < start + 8 * width)
            column, bit = np.divmod(direct.genes[inside] - start, 8)
            np.bitwise_or.at(grid.reshape(-1), rows[inside] * width + column, (128 >> bit).astype(np.uint8))
            graph.propagate(grid, better=np.bitwise_or)
            cells = np.flatnonzero(grid != 0)
            bits = np.flatnonzero(np.unpackbits(grid.take(cells)).view(bool))
            row, gene = np.divmod(cells[bits >> 3] * 8 + (bits & 7), 8 * width)
            genes_found.append(gene + start)
            terms_found.append(terms[row])
        return Pairs.of(np.concatenate(genes_found), np.concatenate(terms_found))

    @cached_property
    def layers(self) -> list[Layer]:
        """From the leaves up. A cycle and all above it are the last layer, which is repeated until it settles."""
        layers: list[Layer] = []
        children, parents = self.children, self.parents
        while len(parents):
            Limit.DEPTH.check(len(layers) + 1)
            unsettled, waiting = np.zeros((2, self.size), bool)
            unsettled[parents] = True
            waiting[parents[unsettled[children]]] = True
            ready = ~waiting[parents]
            if not ready.any():
                return [*layers, _layer(children, parents, cyclic=True)]
            layers.append(_layer(children[ready], parents[ready], cyclic=False))
            children, parents = children[~ready], parents[~ready]
        return layers


def _layer(children: Ints, parents: Ints, *, cyclic: bool) -> Layer:
    order = np.lexsort((parents, -np.bincount(parents)[parents]))
    children, parents = children[order], parents[order]
    starts = np.flatnonzero(np.diff(parents, prepend=-1))
    sizes = np.diff(starts, append=len(parents))
    having = np.searchsorted(-sizes, -np.arange(sizes[0]))
    return Layer(parents[starts], [children[starts[:count] + nth] for nth, count in enumerate(having)], cyclic)
