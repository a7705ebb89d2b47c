"""Read an ontology as CAFA sees it."""

from itertools import groupby
from operator import attrgetter
from pathlib import Path

import numpy as np

from scoring.core.branches import Branch, Branches
from scoring.core.graph import Graph
lazy from scoring.formats.ontologies.stanzas.read import read_stanzas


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
