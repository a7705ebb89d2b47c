"""Tie gold standards to genes: those of a challenge, or those of annotation files."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import NamedTuple

from anonymize.config import AnnotationRules, GoldStandard
from anonymize.sets.knowledge import Knowledge
from anonymize.sources.annotations import direct_matrix, read_later, read_training
from anonymize.sources.identifiers import GeneNames
from anonymize.sources.naming import naming_within
from scoring.built.private import AttachedStandard, BuiltChallenge, Manifest, standard_file
from scoring.core.ontology import Ontology
from scoring.core.standard import Standard
from scoring.errors import InputError
from scoring.formats.account import Account
from scoring.formats.standards import read_confirmed, read_standard, standard_table
from scoring.studies.derive import derive_standard, find_term, genes_of_term

FIRST_TIER, LISTED_TIER = "annotations", "listed"


class Attachment(NamedTuple):
    name: str
    attached: AttachedStandard
    account: Account


def current_term(ontology: Ontology, term: str) -> str:
    return ontology.terms[find_term(ontology, term)].id


def read_attached(
    sections: Iterable[GoldStandard], known: Knowledge, existing: Mapping[str, AttachedStandard]
) -> list[Attachment]:
    """A standard that the challenge has already may only gain tiers."""
    attachments = []
    for section in sections:
        account = Account(f"gold standard {section.name}", section.file)
        term = current_term(known.ontology, section.term)
        standard = read_standard(account, naming_within(known.names, known.rows))
        name = next((name for name in existing if name.lower() == section.name.lower()), section.name)
        if (earlier := existing.get(name)) and (term != earlier.term or not standard.extends(earlier.standard)):
            cause = f"this changes the term or an earlier version of the standard {name}; add a tier, or use a new name"
            raise InputError(cause, section.file)
        attachments.append(Attachment(name, AttachedStandard(term, standard), account))
    return attachments


def write_attached(attachments: Iterable[Attachment], private: Path, manifest: Manifest) -> None:
    """Write the files, and enter them in `manifest`, which the caller saves."""
    for name, (term, standard), account in attachments:
        standard_table(standard).write(standard_file(private, name))
        manifest.setdefault("standards", {})[name] = term
        others = [summary for summary in manifest["accounts"] if summary["title"] != account.title]
        manifest["accounts"] = [*others, account.summary()]


def derive_from_files(
    ontology: Ontology,
    term: str,
    snapshots: Mapping[str, Path],
    names: GeneNames,
    rules: AnnotationRules,
    withhold: Iterable[str] = (),
    first: tuple[str, Path] | None = None,
) -> tuple[Standard, list[Account]]:
    """Every snapshot is read in the one ontology, so that a new edge between terms adds no gene."""
    find_term(ontology, term)
    accounts = [Account(name, path) for name, path in snapshots.items()]
    stated = [read_training(accounts[0].file, names, ontology, rules, accounts[0]).statements]
    genes = sorted({gene for _, gene, _ in names.entries})
    rows = {gene: row for row, gene in enumerate(genes)}
    stated += [read_later(account.file, names, rows, ontology, rules, account) for account in accounts[1:]]
    direct = {
        name: direct_matrix(statements, rules.kept_codes(), rows, ontology)
        for name, statements in zip(snapshots, stated, strict=True)
    }
    listed = None
    if first:
        accounts.insert(0, Account(*first))
        listed = (first[0], read_confirmed(accounts[0], naming_within(names, rows)))
    return derive_standard(ontology, term, genes, direct, withhold, listed), accounts


def derive_from_challenge(
    known: Knowledge, term: str, withhold: Iterable[str] = (), listed: frozenset[str] | None = None
) -> Standard:
    """A tier from the snapshot that the challenge was built on, held-out genes included, after any `listed` genes."""
    first = None if listed is None else (LISTED_TIER, listed)
    return derive_standard(known.ontology, term, list(known.rows), {FIRST_TIER: known.direct()}, withhold, first)


def withholding_terms(standard: Standard, known: Knowledge, terms: Iterable[str]) -> Standard:
    genes, direct = list(known.rows), known.direct()
    return standard.withholding(gene for term in terms for gene in genes_of_term(known.ontology, term, genes, direct))


def gained_genes(built: BuiltChallenge, prospective: str, term: str) -> frozenset[str]:
    at = built.release.terms.position(term)
    return frozenset(built.gene_ids[gene] for gene in built.sets[prospective].positives.of_terms(at, at + 1).genes)
