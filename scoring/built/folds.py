"""A release as it would be, had some of its training genes been held out."""

from copy import deepcopy
from functools import cached_property
from pathlib import Path

import numpy as np

from scoring.built.release import DataSet, Release
from scoring.core.arrays import Ints
from scoring.core.categories import Category
from scoring.errors import InputError


class Fold(Release):
    """Made only of what is listed here, and with no way back to the release or its folder."""

    def __init__(self, release: Release, hidden: Ints, data: dict[str, DataSet]) -> None:
        self.genes, self.terms, self.term_names = release.genes, release.terms, release.term_names
        self.settings, self.parents, self.data_in_memory = deepcopy(release.settings), release.parents, data
        self.training_genes = np.setdiff1d(release.training_genes, hidden)
        self.labels = release.labels.where(~np.isin(release.labels.genes, hidden))
        genes, terms = release.annotations
        shown = ~np.isin(genes, hidden)
        self.annotations = genes[shown], terms[shown]
        # The old categories would tell which terms have hidden genes.
        bins = self.settings["terms"]["bins"]
        self.term_categories = [
            Category.of(category.branch, size, bins)
            for category, size in zip(release.term_categories, self.term_sizes.tolist(), strict=True)
        ]

    @cached_property
    def path(self) -> Path:  # type: ignore[override]
        raise InputError(
            "in cross-validation a release has no folder, since its files hold the hidden labels. "
            "Use release.labels, .annotations, .parents and .data"
        )
