"""A release as tables and arrays."""

from collections.abc import Iterator, Mapping
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
lazy import pandas as pd

from funcarena.arguments import Location
from funcarena.notebook import ShownAsTable
from scoring.built.release import DataSet
from scoring.built.release import Release as IndexedRelease
from scoring.core.sets import SetKind
from scoring.errors import InputError
lazy from scoring.built.datasets import read_data_set, read_labels
lazy from scoring.core.sparse import Sparse, indicator_at


class UnknownDataSetError(InputError, KeyError):
    """A KeyError too, as a mapping's `get` expects."""


class DataSets(Mapping[str, Any]):
    """A release's data sets by name. Each has a row for every gene, in the release's order.

    A network is a symmetric sparse array of weights, and properties are a sparse array of ones.
    A matrix is a DataFrame, with NaN where nothing was measured.
    """

    def __init__(self, release: IndexedRelease) -> None:
        self._release = release
        self._read: dict[str, DataSet] = {}

    def __getitem__(self, name: str) -> Any:
        values, columns = self._data_set(name)
        if self._release.data_kinds[name] == "matrix":
            return pd.DataFrame(values, pd.Index(self._release.genes.names, name="gene"), columns)
        return values

    def __iter__(self) -> Iterator[str]:
        return iter(self._release.data_kinds)

    def __len__(self) -> int:
        return len(self._release.data_kinds)

    def __repr__(self) -> str:
        return f"DataSets({self._release.data_kinds})"

    def columns(self, name: str) -> list[str]:
        """What a data set's columns stand for: genes, properties or measurements."""
        return self._data_set(name).columns

    def _data_set(self, name: str) -> DataSet:
        if name not in self._release.data_kinds:
            raise UnknownDataSetError(f"there is no data set {name!r}; the release has {', '.join(self) or 'none'}")
        if name not in self._read:
            self._read[name] = read_data_set(self._release, name)
        return self._read[name]


class Release(ShownAsTable):
    """What a method learns from. `open_release` makes one, and its files are read when first needed."""

    def __init__(self, indexed: IndexedRelease) -> None:
        self.indexed = indexed
        """The same release with genes and terms as positions, on which the scorer works."""
        self.title = indexed.title
        self.shape = (len(indexed.genes), len(indexed.terms))
        """Genes × terms: the shape of the labels, and of a method's scores."""
        self.training_genes = indexed.training_genes.copy()
        """The rows whose labels are known."""
        self.data = DataSets(indexed)
        self.data_kinds = indexed.data_kinds
        """`network`, `properties` or `matrix`, by the data set's name."""

    @property
    def path(self) -> Path:
        """The folder. In cross-validation there is none."""
        return self.indexed.path

    @cached_property
    def genes(self) -> pd.DataFrame:
        """`gene`, and its `split`: `training` or `held-out`."""
        training = np.isin(np.arange(self.shape[0]), self.indexed.training_genes)
        splits = np.where(training, SetKind.TRAINING.value, SetKind.HELD_OUT.value)
        return pd.DataFrame({"gene": self.indexed.genes.names, "split": splits})

    @cached_property
    def terms(self) -> pd.DataFrame:
        """`term`, `name`, `category`, and the number of `training_genes`."""
        return pd.DataFrame(
            {
                "term": self.indexed.terms.names,
                "name": self.indexed.term_names,
                "category": list(map(str, self.indexed.term_categories)),
                "training_genes": self.indexed.term_sizes,
            }
        )

    @cached_property
    def labels(self) -> Sparse:
        """Genes × terms, with a one where a training gene has the term or a descendant of it."""
        return read_labels(self.indexed)

    @cached_property
    def annotations(self) -> pd.DataFrame:
        """`gene` and `term`: the training genes' direct annotations, to any term of the ontology."""
        genes, terms = self.indexed.annotations
        return pd.DataFrame({"gene": np.array(self.indexed.genes.names)[genes], "term": terms})

    @cached_property
    def parents(self) -> Sparse:
        """Terms × terms, with a one where the column is a parent of the row."""
        children, parents = self.indexed.parents
        return indicator_at(children, parents, (self.shape[1], self.shape[1]))

    def _summary(self) -> tuple[str, pd.DataFrame]:
        genes, terms = self.shape
        title = f"{self.title}: {genes:,} genes ({genes - len(self.training_genes):,} held out), {terms:,} terms"
        return title, pd.DataFrame(self.data_kinds.items(), columns=["data", "kind"])


def open_release(folder: Location | Release) -> Release:
    """Open an unpacked release, or the one inside a built challenge.

    >>> import funcarena
    >>> release = funcarena.open_release(funcarena.example().path / "release")
    >>> release.genes["split"].value_counts().to_dict()
    {'training': 540, 'held-out': 60}
    >>> release.labels.shape == (len(release.genes), len(release.terms))
    True
    >>> release.data["interactions"].shape, release.data["expression"].shape
    ((600, 600), (600, 24))
    """
    return folder if isinstance(folder, Release) else Release(IndexedRelease(Path(folder)))
