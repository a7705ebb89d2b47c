"""Tie an annotation file's rows to genes, filter them, and put them in a matrix."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping
from pathlib import Path
from typing import NamedTuple

from anonymize.config import AnnotationRules
from anonymize.sources.identifiers import (
    FILE_ID,
    FILE_SYMBOL,
    FILE_SYNONYM,
    NO_MATCH,
    GeneNames,
    NameMatch,
    enter_failure,
)
from scoring.core.ontology import Ontology
from scoring.core.sparse import Sparse, indicator
from scoring.errors import InputError
from scoring.formats.account import Account, RowFate
from scoring.formats.annotations import Annotation, AnnotationForm, annotation_form, read_annotations
from scoring.formats.text import split_list

Product = tuple[str, str, str]
"""The id, symbol and synonyms under which a file lists a gene."""


class Statement(NamedTuple):
    """One gene, one term as its source wrote it, and the evidence."""

    gene: str
    term: str
    evidence: str


class MappedFile(NamedTuple):
    statements: set[Statement]
    """Every row that is not negated, whatever its evidence."""
    genes: set[str]


def read_training(
    path: Path, names: GeneNames, ontology: Ontology, rules: AnnotationRules, account: Account
) -> MappedFile:
    """Genes that the identifier table lacks become genes too, and the file's names are added to `names`."""
    if rules.gene == "symbol" and annotation_form(path) == AnnotationForm.GPAD:
        raise InputError('GPAD has no symbols, so annotations.gene = "symbol" needs the GAF file', path)
    rows = read_annotations(path, account)
    matches = _match_products(rows, names, rules, admit_new=True)
    for (id_, symbol, synonyms), match in matches.items():
        if gene := match.gene:
            names.add(gene, gene, 0)
            names.add(id_, gene, FILE_ID)
            names.add(symbol, gene, FILE_SYMBOL)
            names.add_all(synonyms, gene, FILE_SYNONYM)
    genes = {match.gene for match in matches.values() if match.gene}
    return MappedFile(_statements(rows, matches, genes, ontology, rules, account), genes)


def read_later(
    path: Path, names: GeneNames, genes: Collection[str], ontology: Ontology, rules: AnnotationRules, account: Account
) -> set[Statement]:
    rows = read_annotations(path, account)
    matches = _match_products(rows, names, rules, admit_new=False)
    return _statements(rows, matches, genes, ontology, rules, account)


def direct_matrix(
    statements: Iterable[Statement], codes: Collection[str], genes: Mapping[str, int], ontology: Ontology
) -> Sparse:
    """Genes × the ontology's terms, from the statements that have one of the evidence codes."""
    pairs = {(gene, term) for gene, term, evidence in statements if evidence in codes}
    positions = {term: ontology.current(term) for term in {term for _, term in pairs}}
    places = ((genes[gene], position) for gene, term in pairs for position in positions[term])
    return indicator(places, (len(genes), len(ontology)))


def _match_products(
    rows: list[Annotation], names: GeneNames, rules: AnnotationRules, admit_new: bool
) -> dict[Product, NameMatch]:
    products = {(row.id, row.symbol, row.synonyms) for row in rows}
    keys = {product: product[1] or product[0] if rules.gene == "symbol" else product[0] for product in products}
    # GAF's and GPAD's ids are exact. A plain table holds whatever names its author typed.
    by_key = {key: (names.exact if product[1] else names.find)(key) for product, key in keys.items()}
    tiers = Counter(match.tier for match in by_key.values() if match.genes)
    if names.entries and 2 * tiers.total() <= len(by_key):
        return {product: names.find_any(product[1], [product[0], *split_list(product[2])]) for product in products}

    # A numeric id that happens to equal another gene's synonym is no match.
    usual = max(tiers, key=lambda tier: (tiers[tier], tier), default=0)
    matches = {}
    for product, key in keys.items():
        match = by_key[key] if by_key[key].tier <= usual or not product[1] else NO_MATCH
        matches[product] = NameMatch(0, frozenset([key])) if admit_new and not match.genes else match
    return matches


def _statements(
    rows: list[Annotation],
    matches: Mapping[Product, NameMatch],
    genes: Collection[str],
    ontology: Ontology,
    rules: AnnotationRules,
    account: Account,
) -> set[Statement]:
    statements, seen, kept_codes = set(), set(), rules.kept_codes()
    current = {term: tuple(ontology.current(term)) for term in {row.term for row in rows}}
    gene_of = {product: match.gene for product, match in matches.items()}
    for row in rows:
        line, id_, term, evidence, negated, symbol, synonyms = row
        gene, known_code = gene_of[id_, symbol, synonyms], row.has_known_evidence
        if gene and gene in genes and known_code and not negated:
            statements.add(Statement(gene, term, evidence))
        if negated:
            account.add(RowFate.FILTERED, "NOT qualifier", line, f"{id_} {term}")
        elif not known_code:
            account.add(RowFate.FILTERED, "blank or unknown evidence code", line, f"{id_} {term} {evidence}")
        elif evidence not in kept_codes:
            account.add(RowFate.FILTERED, f"evidence {evidence}", line, f"{id_} {term}")
        elif gene is None:
            enter_failure(
                account, matches[id_, symbol, synonyms], line, id_ if symbol in ("", id_) else f"{id_} {symbol}"
            )
        elif gene not in genes:
            account.add(RowFate.FILTERED, "not a gene of the challenge", line, id_)
        elif not current[term]:
            reason = "the term is retired" if term in ontology.successors else "the ontology lacks the term"
            account.add(RowFate.UNMAPPED, reason, line, term)
        elif (gene, current[term]) in seen:
            account.add(RowFate.MERGED, "the pair has an earlier row", line, f"{id_} {term}")
        else:
            seen.add((gene, current[term]))
            account.add(RowFate.USED, "", line, "")
    account.require_half_mapped()
    return statements
