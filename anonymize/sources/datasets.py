"""Tie a data set's rows to genes, merge them, and lay them out for the release."""

import math
import re
from abc import ABC, abstractmethod
from collections.abc import Collection, Iterable, Mapping
from pathlib import Path

import numpy as np

from anonymize.aliases import Secret
from anonymize.config import DataSet
from anonymize.sources.identifiers import GeneNames, enter_failure
from scoring.core.arrays import Floats
from scoring.formats import datasets
from scoring.formats.account import Account, RowFate
from scoring.formats.tables import as_text, write_table

# OCT1 comes back as 1-Oct or 2024-10-01. SEP1 and SEPT1 would look alike, so the name is not restored.
MONTH = "(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)"
DATE = re.compile(rf"(?i)\d\d?[-. ]+{MONTH}(?:-\d+)?|{MONTH}[- ]\d\d?|\d{{4}}-\d\d-\d\d.*|\d\d?[/.]\d\d?[/.]\d+")


class MappedData(ABC):
    """A data set under gene ids. What `write` puts out never depends on the source's order."""

    def __init__(self, settings: DataSet, names: GeneNames, excluded: Collection[str]) -> None:
        self.settings, self._names, self._excluded = settings, names, excluded
        self.account = Account(f"data set {settings.name}", settings.file)
        self.genes: set[str] = set()
        self.opaque_names: dict[str, str] = {}
        """What `write` called each property or column."""
        self._read()
        self.account.require_half_mapped()

    @abstractmethod
    def _read(self) -> None: ...

    @abstractmethod
    def write(self, path: Path, aliases: Mapping[str, str], secret: Secret) -> None: ...

    def _gene(self, name: str, line: int) -> str | None:
        match = self._names.find(name)
        if name in self._excluded:
            self.account.add(RowFate.FILTERED, "a held-out gene of the real challenge", line, name)
            return None
        if not match.genes and DATE.fullmatch(name):
            self.account.add(RowFate.UNMAPPED, "a spreadsheet has turned this name into a date", line, name)
        elif match.gene is None:
            enter_failure(self.account, match, line, name)
        return match.gene

    def _enter(self, repeated: bool, line: int, example: str, *genes: str) -> None:
        self.account.add(
            *((RowFate.MERGED, "repeats an earlier row") if repeated else (RowFate.USED, "")), line, example
        )
        self.genes.update(genes)

    def _opaque(self, prefix: str, keys: Iterable[str], secret: Secret) -> dict[str, str]:
        shuffled = secret.shuffled(f"names of {self.settings.name}", keys)
        self.opaque_names = {
            key: f"{prefix}{number:0{len(str(len(shuffled)))}}" for number, key in enumerate(shuffled, 1)
        }
        return self.opaque_names


class MappedNetwork(MappedData):
    def _read(self) -> None:
        self.weights: dict[frozenset[str], float] = {}
        for line, first, second, weight in datasets.read_edges(self.settings.file, self.account):
            if not (one := self._gene(first, line)) or not (other := self._gene(second, line)):
                continue
            if one == other:
                self.account.add(RowFate.FILTERED, "joins a gene to itself", line, f"{first} {second}")
                continue
            edge = frozenset((one, other))
            self._enter(edge in self.weights, line, f"{first} {second}", one, other)
            self.weights[edge] = max(weight, self.weights.get(edge, weight)) + 0.0

    def write(self, path: Path, aliases: Mapping[str, str], secret: Secret) -> None:
        rows = ((*sorted(aliases[gene] for gene in edge), weight) for edge, weight in self.weights.items())
        write_table(path, ("gene_a", "gene_b", "weight"), sorted(rows))


class MappedProperties(MappedData):
    def _read(self) -> None:
        self.pairs: set[tuple[str, str]] = set()
        for line, cells in datasets.read_properties(self.settings.file, self.account):
            if len(cells) == 1:
                self.account.add(RowFate.FILTERED, "no property", line, cells[0])
            elif gene := self._gene(cells[0], line):
                self._enter((gene, cells[1]) in self.pairs, line, " ".join(cells), gene)
                self.pairs.add((gene, cells[1]))

    def write(self, path: Path, aliases: Mapping[str, str], secret: Secret) -> None:
        names = {name for _, name in self.pairs}
        labels = (
            {name: as_text(name) for name in names}
            if self.settings.keep_names
            else self._opaque("property_", names, secret)
        )
        write_table(path, ("gene", "property"), sorted((aliases[gene], labels[name]) for gene, name in self.pairs))


class MappedMatrix(MappedData):
    def _read(self) -> None:
        source = datasets.read_matrix(self.settings.file, self.account)
        rows: dict[str, list[Floats]] = {}
        for line, name, values in zip(source.lines, source.names, source.values, strict=True):
            if np.isnan(values).all():
                self.account.add(RowFate.FILTERED, "no measurement", line, name)
            elif gene := self._gene(name, line):
                self._enter(gene in rows, line, name, gene)
                rows.setdefault(gene, []).append(values)
        self.row_genes = sorted(rows)
        merged = np.array([_mean(rows[gene]) for gene in self.row_genes]).reshape(-1, len(source.columns))
        measured = np.flatnonzero(~np.isnan(merged).all(axis=0)).tolist()
        # Columns may share a name or have none, so their content settles the order.
        order = sorted(measured, key=lambda at: (_natural(source.columns[at]), merged[:, at].tobytes()))
        self.columns, self.values = _distinct([source.columns[at] for at in order]), merged[:, order]

    def write(self, path: Path, aliases: Mapping[str, str], secret: Secret) -> None:
        kept = {name: as_text(name) for name in self.columns}
        labels = kept if self.settings.keep_names else self._opaque("column_", self.columns, secret)
        position = {name: at for at, name in enumerate(self.columns)}
        values = self.values[:, [position[name] for name in labels]]
        by_alias = sorted((aliases[gene], row) for row, gene in enumerate(self.row_genes))
        rows = (
            [alias, *(None if math.isnan(value) else value for value in values[row].tolist())]
            for alias, row in by_alias
        )
        write_table(path, ("gene", *labels.values()), rows)


def map_data_set(settings: DataSet, names: GeneNames, excluded: Collection[str]) -> MappedData:
    kinds: dict[str, type[MappedNetwork | MappedProperties | MappedMatrix]] = {
        "network": MappedNetwork,
        "properties": MappedProperties,
        "matrix": MappedMatrix,
    }
    return kinds[settings.kind](settings, names, excluded)


def _mean(rows: list[Floats]) -> Floats:
    if len(rows) == 1:
        return rows[0]
    # Sorted, because a sum's last digit would otherwise tell the source's order.
    stacked = np.sort(rows, axis=0)
    counts = np.count_nonzero(~np.isnan(stacked), axis=0)
    return np.where(counts > 0, np.nansum(stacked, axis=0) / np.maximum(counts, 1), np.nan)


def _natural(name: str) -> tuple[str, str]:
    """Sorts T2 before T10."""
    return re.sub(r"\d+", lambda digits: digits[0].zfill(20), name), name


def _distinct(names: list[str]) -> list[str]:
    taken = {"gene": None}
    for name in names:
        name = name or "unnamed"
        while name in taken:
            name += "_"
        taken[name] = None
    return list(taken)[1:]
