"""What was known of each gene when the challenge was built, and how new a prediction is beside that."""

from collections.abc import Collection

import numpy as np

from scoring.built.private import BuiltChallenge
from scoring.core.arrays import Ints, Pairs
from scoring.core.sets import SetKind
from scoring.core.sparse import indicator
from scoring.formats.ontologies.read import read_ontology
from scoring.formats.tables import read_columns

NOVELTIES = ("re-prediction", "refinement", "highly novel")
RE_PREDICTION, REFINEMENT, HIGHLY_NOVEL = range(3)
# In names.tsv, the tier of the annotation file's own symbols.
SYMBOL_TIER = 1001


class PriorAnnotations:
    def __init__(self, built: BuiltChallenge, curated_codes: Collection[str]) -> None:
        """`curated_codes` are the evidence codes that the challenge counts."""
        sets = [truth.positives for truth in built.sets.values() if truth.kind != SetKind.PROSPECTIVE]
        self.pairs = Pairs.of(*(np.concatenate([getattr(one, end) for one in sets]) for end in ("genes", "terms")))
        self.ontology = ontology = read_ontology(built.release.path / "ontology.obo")
        rows = {id_: row for row, id_ in enumerate(built.gene_ids)}

        names = zip(*read_columns(built.private / "names.tsv", "name", "id", "tier"), strict=True)
        self.names = [(rows[id_], name, int(tier)) for name, id_, tier in names if id_ in rows]
        """Gene, name and tier. The lower the tier, the better the name's claim."""
        self.symbols = list(built.gene_ids)
        for gene, name, _ in sorted(self.names, key=lambda row: (row[2] == SYMBOL_TIER, -row[2])):
            if name != built.gene_ids[gene]:
                self.symbols[gene] = name

        statements = zip(*read_columns(built.private / "annotations.tsv", "id", "term", "evidence"), strict=True)
        self.direct = [
            (rows[id_], position, code)
            for id_, term, code in statements
            if id_ in rows
            for position in ontology.current(term)
        ]
        """Gene, position in the ontology, and evidence code, whether or not that counts."""
        shape, terms = (len(rows), len(ontology)), [ontology.index[id_] for id_ in built.release.terms.names]
        below_root = [bool(term.is_a or term.part_of) for term in ontology.terms]
        electronic = indicator(((gene, term) for gene, term, code in self.direct if code == "IEA"), shape)
        curated = indicator(
            ((gene, term) for gene, term, code in self.direct if code in curated_codes and below_root[term]), shape
        )
        self._electronic = Pairs.of(*(electronic @ ontology.below(terms)).nonzero())
        above = ontology.propagate(indicator(enumerate(terms), (len(terms), len(ontology))))
        self._refinable = (above @ curated.T).tocsr()

    def genes_of(self, term: int) -> Ints:
        return self.pairs.of_terms(term, term + 1).genes

    def novelty(self, term: int) -> Ints:
        """For each gene, the place in NOVELTIES that a prediction of this term would have."""
        classes = np.full(len(self.symbols), HIGHLY_NOVEL)
        start, stop = self._refinable.indptr[term : term + 2]
        classes[self._refinable.indices[start:stop]] = REFINEMENT
        classes[self._electronic.of_terms(term, term + 1).genes] = RE_PREDICTION
        return classes
