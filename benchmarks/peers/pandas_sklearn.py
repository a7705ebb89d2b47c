"""The usual script: AUC and average precision of each term, on held-out and on training genes."""

import sys

import pandas as pd
from sklearn.metrics import average_precision_score, roc_auc_score

folder, file = sys.argv[1:]
scores = pd.read_csv(file, sep="\t", index_col=0)
genes = pd.read_csv(f"{folder}/private/genes.tsv", sep="\t")
for split, labels in (("held-out", "private/sets/held-out.tsv"), ("training", "release/labels.tsv")):
    part = scores.loc[genes.gene[genes.split == split]]
    results = []
    for term, positives in pd.read_csv(f"{folder}/{labels}", sep="\t").groupby("term").gene:
        truth = part.index.isin(positives)
        results.append((roc_auc_score(truth, part[term]), average_precision_score(truth, part[term])))
    print(split, pd.DataFrame(results)[0].mean())
