import numpy as np
import pandas as pd
import pytest

from scoring.core.scores import Scores
from scoring.formats.predictions.read import read_predictions
from scoring.formats.predictions.write import write_predictions
from scoring.leaderboard.receipt import make_receipt
from scoring.leaderboard.scored_genes import scored_genes


@pytest.mark.parametrize("form", ["tsv", "npy", "npz", "parquet", "rows", "columns", "pairs", "parquet pairs"])
def test_every_form_counts_the_same_genes(built, tmp_path, form):
    release, path = built.release, tmp_path / f"file.{form}"
    kept = [*release.training_genes[:30], *built.sets["live"].genes[:2], built.sets["held-out"].genes[0]]
    scores = np.zeros((len(release.genes), len(release.terms)))
    scores[kept] = np.random.default_rng(0).random((len(kept), len(release.terms)))
    listed = pd.DataFrame(scores, release.genes.names, release.terms.names).iloc[kept]
    pairs = listed.stack().rename_axis(["gene", "term"]).reset_index(name="score")
    writers = {"rows": listed.to_csv, "columns": listed.T.to_csv, "pairs": pairs.to_csv}
    if write := (writers | {"parquet pairs": pairs.to_parquet}).get(form):
        write(path)
    else:
        write_predictions(path, scores, release.genes, release.terms)
    receipt = make_receipt(release, read_predictions(path, release.genes, release.terms))
    assert receipt["held_out_genes"] == {"scored": 3, "total": 120, "share": 3 / 120}
    assert receipt["training_genes"] == {"scored": 30, "total": 480, "share": 30 / 480}


@pytest.mark.parametrize(
    ("held_out", "expected"),
    [
        ([[0] * 6, [0] * 5 + [0.1], [0.2] + [0] * 5], [False, True, True]),
        ([[0.5] * 6, [0.5] * 6, [0.5] * 5 + [0.6]], [False, False, True]),
        ([[0.1, 0.2] * 3] * 3, [False, False, False]),
        ([[0.1] * 6, [0.2] * 6, [0.3] * 6], [True, True, True]),
        ([[1], [1], [0]], [True, True, False]),
        ([[0.5]] * 3, [False, False, False]),
    ],
    ids=["zeros", "a constant", "each term's prior", "a number for each gene", "one term", "one term, all alike"],
)
def test_a_row_that_only_fills_the_array_is_no_score(held_out, expected):
    scores = np.array([np.linspace(0.7, 0.9, len(held_out[0])), *held_out])
    assert scored_genes(Scores.of(scores), np.arange(1, 4)).tolist() == [True, *expected]
