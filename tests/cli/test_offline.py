import os
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score


def test_build_predict_check_and_score(funcarena, sources, tmp_path):
    folder, files = tmp_path / "built", [tmp_path / "=straw.v1.tsv.gz", tmp_path / "diffusion.parquet"]
    assert "filtered, evidence IEA" in funcarena("build", sources, "--out", folder).stdout
    for method, file in zip(("straw-man", "diffusion"), files, strict=True):
        funcarena("predict", method, folder / "release", "--out", file)
    assert "is valid" in funcarena("check", folder / "release", files[0]).stdout
    said = funcarena("score", folder, *files, "--out", tmp_path / "results").stdout
    assert "held-out: 72 genes" in said
    assert "=straw scores 120 of 120 held-out genes" in said

    terms, categories = (
        pd.read_csv(tmp_path / "results" / f"{name}.tsv", sep="\t") for name in ("terms", "categories")
    )
    assert list(terms)[:7] == ["submission", "set", "term", "category", "positives", "negatives", "auc"]
    overall = categories.query("category == 'all' and set == 'held-out'")
    assert overall[["submission", "rank"]].to_numpy().tolist() == [["'=straw", 2], ["diffusion", 1]]

    genes = pd.read_csv(folder / "private/genes.tsv", sep="\t").query("split == 'held-out'").gene
    scores = pd.read_parquet(files[1]).set_index("gene").loc[genes]
    truth = pd.read_csv(folder / "private/sets/held-out.tsv", sep="\t").groupby("term").gene
    expected = {term: roc_auc_score(genes.isin(positives), scores[term]) for term, positives in truth}
    found = terms.query("submission == 'diffusion' and set == 'held-out'").set_index("term").auc
    assert found.to_dict() == pytest.approx(expected)
    assert overall.mean_auc.iloc[1] == pytest.approx(found.mean())


@pytest.mark.parametrize(
    ("encoding", "arguments", "expected"),
    [
        ("cp1251", "predict labels-only {built} --out ж.npy", " genes ? {terms} terms to ж.npy"),
        ("cp932", "score {built} é.npy --set held-out", "0.500?0.500"),
        ("cp1251", "check {built} é.npy", "?.npy scores 0 of 120 held-out genes, and 0 of 480 training genes"),
        ("cp437", "predict --help", ".parquet?"),
    ],
)
def test_output_survives_any_encoding(funcarena, built, tmp_path, encoding, arguments, expected):
    terms = len(built.release.terms)
    np.save(tmp_path / "é.npy", np.zeros((len(built.release.genes), terms)))
    # The last two make it an error to open a file in the locale's encoding.
    settings = {"PYTHONIOENCODING": encoding, "PYTHONWARNDEFAULTENCODING": "1"}
    env = os.environ | settings | {"PYTHONWARNINGS": "error::EncodingWarning"}
    done = funcarena(*arguments.format(built=built.path).split(), cwd=tmp_path, env=env, encoding=encoding)
    assert expected.format(terms=terms) in done.stdout


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("check {built}/release missing.tsv", "missing.tsv: cannot be read"),
        ("check . x", "not a release"),
        ("score {built}/release x", "not a built challenge"),
        ("score {built} a/x.tsv b/x.npy", "would both be the entry 'x'"),
        ("score {built} x --set nope", "choose from held-out"),
        ("predict oracle {built} --out x.npy", "choose from straw-man"),
        ("predict diffusion {built} --out x.xls", "must end in one of"),
        ("build missing.toml --out x", "missing.toml: cannot be read"),
    ],
)
def test_bad_input_exits_with_a_message(funcarena, built, tmp_path, arguments, message):
    assert message in funcarena(*arguments.format(built=built.path).split(), fails=True, cwd=tmp_path).stderr


@pytest.mark.parametrize(
    ("module", "unwanted"), [("funcarena.cli.main", "numpy"), ("scoring.leaderboard.score_files", "scipy")]
)
def test_commands_load_only_what_they_need(module, unwanted):
    loaded = subprocess.check_output([sys.executable, "-c", f"import sys, {module}; print(*sys.modules)"], text=True)
    assert not {"django", unwanted} & set(loaded.split())
