"""Read a release's data sets as arrays whose rows are the release's genes. Each call gives an array of its own."""

from typing import Any

import numpy as np
import pyarrow as pa
from scipy.sparse import csr_array

from scoring.built.release import DataSet, Release
from scoring.core.arrays import Floats
from scoring.core.arrow import as_numpy
from scoring.core.axis import Axis
from scoring.core.sparse import Sparse
from scoring.formats.tables import read_table


def names_of_kind(release: Release, kind: str) -> list[str]:
    return [name for name, its_kind in release.data_kinds.items() if its_kind == kind]


def read_network(release: Release, name: str) -> Sparse:
    """Genes × genes, symmetric, with each edge's weight."""
    edges: Sparse = read_data_set(release, name).values
    return edges


def read_properties(release: Release, name: str) -> Sparse:
    """Genes × properties, with a one where the gene has the property."""
    properties: Sparse = read_data_set(release, name).values
    return properties


def read_matrix(release: Release, name: str) -> Floats:
    """Genes × columns, with NaN where nothing was measured."""
    measurements: Floats = read_data_set(release, name).values
    return measurements


def read_labels(release: Release) -> Sparse:
    """Genes × terms, with a one for each released label."""
    release = release.indexed
    places = (release.labels.genes, release.labels.terms)
    return csr_array((np.ones(len(release.labels)), places), shape=(len(release.genes), len(release.terms)))


def read_data_set(release: Release, name: str) -> DataSet:
    release = release.indexed
    if held := release.data_in_memory.get(name):
        return DataSet(held.values.copy(), held.columns.copy())
    path, genes = release.path / "data" / f"{name}.tsv", release.genes
    values: Any
    match release.data_kinds[name]:
        case "network":
            table, columns = read_table(path, ("gene_a", "gene_b")), genes.names.copy()
            first, second = (genes.column_positions(table[end]) for end in ("gene_a", "gene_b"))
            ends = (np.concatenate([first, second]), np.concatenate([second, first]))
            values = csr_array((np.tile(_numbers(table["weight"]), 2), ends), (len(genes), len(genes)))
        case "properties":
            table = read_table(path, ("gene", "property"))
            columns = sorted(set(table["property"].to_pylist()))
            places = (genes.column_positions(table["gene"]), Axis(columns).column_positions(table["property"]))
            values = csr_array((np.ones(len(table)), places), (len(genes), len(columns)))
        case _:
            table = read_table(path, ("gene",))
            values, columns = np.full((len(genes), table.num_columns - 1), np.nan), table.column_names[1:]
            values[genes.column_positions(table.column(0))] = np.column_stack(list(map(_numbers, table.columns[1:])))
    return DataSet(values, columns)


def _numbers(column: pa.ChunkedArray) -> Floats:
    values, blank = as_numpy(column.cast(pa.float64(), safe=False).combine_chunks())
    return values if blank is None else np.where(blank, np.nan, values)
