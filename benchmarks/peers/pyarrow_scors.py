"""The fastest outside scorer found: pyarrow to parse, and the Rust package scors on every core."""

import os
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import scors
from pyarrow import csv, parquet

folder, file = sys.argv[1:]


def read(path):
    return csv.read_csv(path, csv.ReadOptions(block_size=16 << 20), csv.ParseOptions(delimiter="\t"))


genes = read(f"{folder}/private/genes.tsv").to_pydict()
terms = read(f"{folder}/release/terms.tsv")["term"].to_pylist()
if file.endswith(".npy"):
    table, names = dict(zip(terms, np.load(file).T, strict=True)), genes["gene"]
else:
    table = parquet.read_table(file) if file.endswith(".parquet") else read(file)
    names = table["gene"].to_pylist()
row_of = {gene: row for row, gene in enumerate(names)}


def score_set(split, labels):
    rows = np.array([row_of[gene] for gene, own in zip(genes["gene"], genes["split"], strict=True) if own == split])
    pairs, positives = read(f"{folder}/{labels}").to_pydict(), {}
    for gene, term in zip(pairs["gene"], pairs["term"], strict=True):
        positives.setdefault(term, []).append(row_of[gene])

    def score_term(term):
        truth = np.zeros(len(names), np.uint8)
        truth[positives[term]] = 1
        scores = np.asarray(table[term])[rows]
        order = np.argsort(-scores)
        ranked = truth[rows][order], scores[order]
        return scors.roc_auc(*ranked, order=scors.Order.DESCENDING), scors.average_precision(
            *ranked, order=scors.Order.DESCENDING
        )

    with ThreadPoolExecutor(os.cpu_count()) as pool:
        print(split, np.mean(list(pool.map(score_term, positives)), axis=0)[0])


score_set("held-out", "private/sets/held-out.tsv")
score_set("training", "release/labels.tsv")
