"""Read a release: the public half of a built challenge."""

import tomllib
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple, Self

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from scoring.core.arrays import Bools, Ints, Pairs
from scoring.core.axis import UNKNOWN, Axis
from scoring.core.categories import Category
from scoring.core.sets import EvaluationSet, SetKind
from scoring.errors import InputError
from scoring.formats.tables import REPEATED_TEXT, read_columns, read_table
from scoring.measures.names import ALL_TERMS, WINS, ZTest

HIERARCHY = "hierarchy.tsv"


class DataSet(NamedTuple):
    values: Any
    """An array, dense or sparse, with a row for each of the release's genes."""
    columns: list[str]


class Release:
    """Files are read when first needed."""

    def __init__(self, path: Path) -> None:
        self.path = path / "release" if (path / "release" / "genes.tsv").is_file() else path
        if not all((self.path / name).is_file() for name in ("genes.tsv", "terms.tsv", "challenge.toml")):
            raise InputError("this is not a release: genes.tsv, terms.tsv or challenge.toml is missing", path)
        genes, splits = read_columns(self.path / "genes.tsv", "gene", "split")
        terms, self.term_names, categories = read_columns(self.path / "terms.tsv", "term", "name", "category")
        self.term_categories = list(map(Category, categories))
        self.genes, self.terms = Axis(genes), Axis(terms)
        self.training_genes: Ints = np.flatnonzero([split == SetKind.TRAINING for split in splits])
        self.data_in_memory: dict[str, DataSet] = {}

    @property
    def indexed(self) -> Self:
        """The library's release has this too, so the readers, and a copy of a shipped method, work on either."""
        return self

    @cached_property
    def settings(self) -> dict[str, Any]:
        path = self.path / "challenge.toml"
        try:
            return tomllib.loads(path.read_text("utf-8"))
        except ValueError as error:
            raise InputError(str(error), path) from None

    @property
    def title(self) -> str:
        return str(self.settings["title"])

    @property
    def rank_by(self) -> str:
        return str(self.settings.get("ranking", {}).get("by", WINS))

    @property
    def test(self) -> ZTest:
        test: ZTest = self.settings.get("ranking", {}).get("test", "pooled")
        return test

    @property
    def data_kinds(self) -> dict[str, str]:
        """The kind of each data set, by name."""
        return {data["name"]: data["kind"] for data in self.settings.get("data", [])}

    @cached_property
    def category_masks(self) -> dict[str, Bools]:
        """The terms of each category that has any, in the order shown, with `all` last."""
        categories = np.array(self.term_categories)
        masks: dict[str, Bools] = {
            name: categories == name for name in sorted(set(self.term_categories), key=lambda one: one.order)
        }
        return masks | {ALL_TERMS: np.ones(len(categories), bool)}

    @cached_property
    def labels(self) -> Pairs:
        path = self.path / "labels.tsv"
        return Pairs.of(*self.positions(read_table(path, ("gene", "term"), REPEATED_TEXT), path))

    @property
    def term_sizes(self) -> Ints:
        """How many training genes each term has."""
        return np.bincount(self.labels.terms, minlength=len(self.terms))

    @cached_property
    def annotations(self) -> tuple[Ints, NDArray[np.str_]]:
        """The direct annotations' genes, and their terms, which need not be among the release's."""
        genes, terms = read_columns(self.path / "annotations.tsv", "gene", "term")
        return self.genes.positions(genes), np.array(terms, str)

    @cached_property
    def parents(self) -> tuple[Ints, Ints]:
        """The child and the parent of each link among the release's terms."""
        terms, listed = read_columns(path := self.path / HIERARCHY, "term", "parents")
        parents = self.terms.positions(" ".join(listed).split())
        if terms != self.terms.names or (parents == UNKNOWN).any():
            raise InputError("these are not the terms of the release", path)
        return np.repeat(np.arange(len(terms)), [len(own.split()) for own in listed]), parents

    def training_set(self) -> EvaluationSet:
        return EvaluationSet(SetKind.TRAINING.value, SetKind.TRAINING, self.training_genes, self.labels)

    def positions(self, table: pa.Table, path: Path) -> tuple[Ints, Ints]:
        """The `gene` and `term` columns of one of the challenge's own tables, as positions."""
        genes, terms = self.genes.column_positions(table["gene"]), self.terms.column_positions(table["term"])
        if (unknown := (genes == UNKNOWN) | (terms == UNKNOWN)).any():
            raise InputError("this gene or term is not in the release", path, int(unknown.argmax()) + 2)
        return genes, terms
