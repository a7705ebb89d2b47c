"""Read a release's data sets as arrays whose rows are the release's genes."""

import numpy as np
from scipy.sparse import csr_array

from scoring.built.release import Release
from scoring.core.arrays import Floats
from scoring.core.axis import Axis
from scoring.core.sparse import Sparse
from scoring.formats.tables import read_table


def names_of_kind(release: Release, kind: str) -> list[str]:
    return [name for name, its_kind in release.data_kinds.items() if its_kind == kind]


def read_network(release: Release, name: str) -> Sparse:
    """Genes × genes, symmetric, with each edge's weight."""
    table = read_table(release.path / "data" / f"{name}.tsv", ("gene_a", "gene_b"))
    first, second = (release.genes.column_positions(table[end]) for end in ("gene_a", "gene_b"))
    weights = np.asarray(table["weight"], np.float64)
    ends = (np.concatenate([first, second]), np.concatenate([second, first]))
    return csr_array((np.tile(weights, 2), ends), shape=(len(release.genes), len(release.genes)))


def read_properties(release: Release, name: str) -> Sparse:
    """Genes × properties, with a one where the gene has the property."""
    table = read_table(release.path / "data" / f"{name}.tsv", ("gene", "property"))
    properties = Axis(sorted(set(table["property"].to_pylist())))
    places = (release.genes.column_positions(table["gene"]), properties.column_positions(table["property"]))
    return csr_array((np.ones(len(table)), places), shape=(len(release.genes), len(properties)))


def read_matrix(release: Release, name: str) -> Floats:
    """Genes × columns, with NaN where nothing was measured."""
    table = read_table(release.path / "data" / f"{name}.tsv", ("gene",))
    values = np.full((len(release.genes), table.num_columns - 1), np.nan)
    columns = [np.asarray(column, np.float64) for column in table.columns[1:]]
    values[release.genes.column_positions(table.column(0))] = np.column_stack(columns)
    return values


def read_labels(release: Release) -> Sparse:
    """Genes × terms, with a one for each released label."""
    places = (release.labels.genes, release.labels.terms)
    return csr_array((np.ones(len(release.labels)), places), shape=(len(release.genes), len(release.terms)))
