"""Tie gold standards to genes: those of a challenge, or those of annotation files."""

from collections.abc import Collection, Iterable, Mapping
from pathlib import Path
from typing import NamedTuple

from anonymize.annotations import direct_matrix, read_later, read_training
from anonymize.config import AnnotationRules, GoldStandard, Identifiers
from anonymize.identifiers import FILE_SYMBOL, Names, read_identifiers
from anonymize.knowledge import Knowledge, load_names
from scoring.errors import InputError
from scoring.folder.private import AttachedStandard, BuiltChallenge, Manifest, standard_file
from scoring.formats.account import Account
from scoring.ontology import Ontology
from scoring.sparse import Sparse
from scoring.standards.derive import derive_standard, find_term, genes_of_branch, genes_of_term
from scoring.standards.files import Naming, read_confirmed, read_standard, standard_table
from scoring.standards.sheet import Order
from scoring.standards.standard import Standard

FIRST_TIER, LISTED_TIER = "annotations", "listed"
# In the usual identifier table: the systematic name, and then the symbol.
READABLE_TIERS = (1, 2)


class Attachment(NamedTuple):
    name: str
    attached: AttachedStandard
    account: Account


def table_names(identifiers: Path | None, columns: str = "") -> Names:
    """`columns` are numbers or headings, separated by commas."""
    if not identifiers:
        return Names()
    wanted = [int(column) if column.isdecimal() else column for column in map(str.strip, columns.split(",")) if column]
    if 0 in wanted:
        raise InputError("columns are counted from 1", identifiers)
    settings = Identifiers.model_construct(file=identifiers, columns=wanted or None)
    return read_identifiers(settings, Account("identifiers", identifiers))


def open_naming(names: Names) -> Naming:
    """A name that the table lacks stands for itself."""
    return lambda name: names.find(name).genes or (name,)


def naming_within(names: Names, genes: Collection[str]) -> Naming:
    def naming(name: str) -> Collection[str]:
        found = names.find(name).genes
        return found if len(found) > 1 else [gene for gene in found if gene in genes]

    return naming


def challenge_naming(built: BuiltChallenge) -> Naming:
    return naming_within(load_names(built), set(built.gene_ids))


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
    names: Names,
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
    return derive_standard(known.ontology, term, list(known.rows), {FIRST_TIER: _direct(known)}, withhold, first)


def withholding_terms(standard: Standard, known: Knowledge, terms: Iterable[str]) -> Standard:
    genes, direct = list(known.rows), _direct(known)
    return standard.withholding(gene for term in terms for gene in genes_of_term(known.ontology, term, genes, direct))


def gained_genes(built: BuiltChallenge, prospective: str, term: str) -> frozenset[str]:
    at = built.release.terms.position(term)
    return frozenset(built.gene_ids[gene] for gene in built.sets[prospective].positives.of_terms(at, at + 1).genes)


def laboratory_order(known: Knowledge, term: str, plates: int, controls: int, tested: Collection[str]) -> Order:
    annotated = genes_of_branch(known.ontology, term, list(known.rows), _direct(known))
    return Order(plates, controls, tested, annotated, _readable_names(known.names))


def _readable_names(names: Names) -> dict[str, str]:
    """What a laboratory calls each gene, since an id alone finds no strain in a freezer."""
    found: dict[str, list[str]] = {}
    for name, gene, tier in sorted(names.entries, key=lambda entry: (entry[2], entry[0])):
        if name != gene and (tier in READABLE_TIERS or (tier == FILE_SYMBOL and gene not in found)):
            found.setdefault(gene, []).append(name)
    return {gene: ", ".join(own[:2]) for gene, own in found.items()}


def _direct(known: Knowledge) -> Sparse:
    return direct_matrix(known.statements, known.rules.kept_codes(), known.rows, known.ontology)
