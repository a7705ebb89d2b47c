"""Which genes a name in a gold standard or a ranked list stands for."""

from collections.abc import Collection
from pathlib import Path

from anonymize.config import Identifiers
from anonymize.sources.identifiers import GeneNames, read_identifiers
from scoring.errors import InputError
from scoring.formats.account import Account
from scoring.formats.standards import Naming


def table_names(identifiers: Path | None, columns: str = "") -> GeneNames:
    """`columns` are numbers or headings, separated by commas."""
    if not identifiers:
        return GeneNames()
    wanted = [int(column) if column.isdecimal() else column for column in map(str.strip, columns.split(",")) if column]
    if 0 in wanted:
        raise InputError("columns are counted from 1", identifiers)
    settings = Identifiers.model_construct(file=identifiers, columns=wanted or None)
    return read_identifiers(settings, Account("identifiers", identifiers))


def open_naming(names: GeneNames) -> Naming:
    """A name that the table lacks stands for itself."""
    return lambda name: names.find(name).genes or (name,)


def naming_within(names: GeneNames, genes: Collection[str]) -> Naming:
    def naming(name: str) -> Collection[str]:
        found = names.find(name).genes
        return found if len(found) > 1 else [gene for gene in found if gene in genes]

    return naming
