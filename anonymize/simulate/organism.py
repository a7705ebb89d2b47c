"""A simulated organism: an ontology, and genes whose true functions are known to the simulator."""

from dataclasses import dataclass

import numpy as np

from scoring.core.arrays import Floats, Ints
from scoring.core.ontology import GO_BRANCHES, Ontology, Term

NOUNS = ("process", "component", "activity")
GENES_PER_MODULE = 9
# The share of genes that follow their module, in each branch. As in real data, BP is the hardest.
FIDELITY = (0.65, 0.75, 0.8)


@dataclass(frozen=True)
class Organism:
    ontology: Ontology
    modules: Ints
    """Each gene's module: genes that work together, and so tend to share functions."""
    functions: Ints
    """Branches × genes: the position of each gene's true, most specific term."""
    attention: Floats
    """Each gene's chance that one of its functions has been annotated."""

    @property
    def size(self) -> int:
        return len(self.modules)

    def parent(self, term: int) -> int:
        return self.ontology.index[self.ontology.terms[term].is_a[0]]


def simulate_organism(genes: int, random: np.random.Generator) -> Organism:
    terms: list[Term] = []
    leaves = [_grow_branch(terms, *branch, genes, random) for branch in zip(GO_BRANCHES, NOUNS, strict=True)]
    module_count = max(genes // GENES_PER_MODULE, 1)
    modules = random.integers(module_count, size=genes)
    functions = []
    for branch, fidelity in zip(leaves, FIDELITY, strict=True):
        popularity = random.dirichlet(np.full(len(branch), 1.2))
        shared = random.choice(branch, module_count, p=popularity)[modules]
        functions.append(np.where(random.random(genes) < fidelity, shared, random.choice(branch, genes, p=popularity)))
    return Organism(Ontology.of(terms), modules, np.array(functions), random.beta(4, 1.3, genes))


def _grow_branch(terms: list[Term], namespace: str, noun: str, genes: int, random: np.random.Generator) -> list[int]:
    """Append a branch four levels deep, and return the positions of its leaves."""

    def add(path: str, parent: int | None, cousin: int | None = None) -> int:
        is_a, part_of = (() if at is None else (terms[at].id,) for at in (parent, cousin))
        terms.append(Term(f"SIM:{len(terms) + 1:07}", f"simulated {noun} {path}".strip(), namespace, is_a, part_of))
        return len(terms) - 1

    level = {add("", None): ""}
    for fewest, most in ((genes // 250 + 2,) * 2, (2, 4), (2, 3), (1, 3)):
        above, level = level, {}
        for parent, path in above.items():
            for number in range(1, int(random.integers(fewest, most + 1)) + 1):
                cousin = int(random.choice(list(above)))
                name = f"{path}.{number}".lstrip(".")
                level[add(name, parent, cousin if cousin != parent and random.random() < 0.05 else None)] = name
    return list(level)
