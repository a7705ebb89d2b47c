"""What was known when a challenge was built: enough to judge any later snapshot without the sources."""

from collections.abc import Collection
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Self

from anonymize.config import AnnotationRules
from anonymize.sources.annotations import Statement, direct_matrix
from anonymize.sources.identifiers import GeneNames
from anonymize.sources.naming import naming_within
from scoring.built.private import LEFT_OUT, POSITIVE, BuiltChallenge, set_file
from scoring.core.ontology import Ontology
from scoring.core.sparse import Sparse, indicator, places
from scoring.formats.ontologies.read import read_ontology
from scoring.formats.standards import Naming
from scoring.formats.tables import read_columns, write_table


@dataclass
class Knowledge:
    ontology: Ontology
    names: GeneNames
    rules: AnnotationRules
    statements: set[Statement]
    aliases: dict[str, str]
    """By gene id, in the release's order."""
    terms: list[str]
    _below: dict[Ontology, Sparse] = field(default_factory=dict, init=False)

    @cached_property
    def rows(self) -> dict[str, int]:
        return {gene: row for row, gene in enumerate(self.aliases)}

    def direct(self) -> Sparse:
        """Genes × the ontology's terms, before propagation."""
        return direct_matrix(self.statements, self.rules.kept_codes(), self.rows, self.ontology)

    def implied(self, statements: Collection[Statement], codes: Collection[str], ontology: Ontology) -> Sparse:
        """Genes × the challenge's terms after propagation. A term that `ontology` lacks stays empty."""
        if ontology not in self._below:
            columns = [at for at, id_ in enumerate(self.terms) if id_ in ontology.index]
            below = ontology.below([ontology.index[self.terms[at]] for at in columns])
            self._below[ontology] = below @ indicator(enumerate(columns), (len(columns), len(self.terms)))
        return (direct_matrix(statements, codes, self.rows, ontology) @ self._below[ontology]).sign()

    def write_set(self, private: Path, name: str, positives: dict[str, Sparse], left_out: Sparse | None = None) -> None:
        """`positives` holds, by evidence code, the pairs that it supports."""
        aliases = list(self.aliases.values())
        evidence: dict[tuple[int, int], str] = {}
        for code, matrix in sorted(positives.items()):
            for place in places(matrix):
                evidence[place] = f"{evidence[place]}|{code}" if place in evidence else code
        rows = [(*place, POSITIVE, codes) for place, codes in evidence.items()]
        rows += [] if left_out is None else [(*place, LEFT_OUT, "") for place in places(left_out)]
        named = ((aliases[gene], self.terms[term], status, codes) for gene, term, status, codes in sorted(rows))
        write_table(set_file(private, name), ("gene", "term", "status", "evidence"), named)

    def by_evidence(
        self, statements: Collection[Statement], codes: Collection[str], ontology: Ontology
    ) -> dict[str, Sparse]:
        groups: dict[str, list[Statement]] = {}
        for statement in statements:
            groups.setdefault(statement.evidence, []).append(statement)
        return {code: self.implied(group, codes, ontology) for code, group in groups.items() if code in codes}

    def save(self, private: Path) -> None:
        write_table(private / "names.tsv", ("name", "id", "tier"), sorted(self.names.entries))
        write_table(private / "annotations.tsv", ("id", "term", "evidence"), sorted(self.statements))

    @classmethod
    def load(cls, built: BuiltChallenge) -> Self:
        return cls(
            read_ontology(built.release.path / "ontology.obo"),
            load_names(built),
            AnnotationRules(**built.manifest["annotations"]),
            set(
                map(Statement, *read_columns(built.private / "annotations.tsv", "id", "term", "evidence"), strict=True)
            ),
            dict(zip(built.gene_ids, built.release.genes.names, strict=True)),
            built.release.terms.names,
        )


def load_names(built: BuiltChallenge) -> GeneNames:
    names = GeneNames()
    for name, gene, tier in zip(*read_columns(built.private / "names.tsv", "name", "id", "tier"), strict=True):
        names.add(name, gene, int(tier))
    return names


def challenge_naming(built: BuiltChallenge) -> Naming:
    return naming_within(load_names(built), set(built.gene_ids))
