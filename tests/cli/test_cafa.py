import csv
import os
from pathlib import Path

import click
import pytest

from funcarena.cli.cafa import cafa as command


@pytest.fixture
def cafa(funcarena, tmp_path):
    (tmp_path / "o.obo").write_text("default-namespace: a/b\n[Term]\nid: T:1\n[Term]\nid: T:2\nis_a: T:1\n")
    (tmp_path / "truth.tsv").write_text("A\tT:2\nB\tT:1\n")
    (tmp_path / "pred").mkdir()
    (tmp_path / "pred" / "_$x$.tsv").write_text("A\tT:2\t0.06\nB\tT:2\t0.03\n")
    package = str(Path(__file__).parents[2])
    environment = os.environ | {"FUNCARENA_HOME": str(tmp_path / "home"), "PYTHONPATH": package}
    return lambda *words, **options: funcarena("cafa", *words, cwd=tmp_path, env=environment, **options)


def test_cafaevals_command_line_writes_its_files_and_the_curves(cafa, tmp_path):
    done = cafa("-th_step=0.01", "o.obo", "pred/", "truth.tsv", "-prop", "fill", "-threads", "1", "-plot")
    assert "_$x$.tsv, a/b: Fmax 0.857" in done.stderr
    tables = {f"evaluation_{name}.tsv" for name in ("all", "best_f", "best_f_micro", "best_s")}
    figures = {f"fig_{measure}_a_b.{ending}" for measure in "fs" for ending in ("png", "svg", "pdf")}
    assert {path.name for path in (tmp_path / "results").iterdir()} == tables | figures
    assert "_$x$.tsv  0.857" in (tmp_path / "results/fig_f_a_b.svg").read_text()


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("o.obo pred truth.tsv -th_step 0", "the threshold step must be"),
        ("o.obo nowhere truth.tsv", "nowhere: no such folder"),
        ("truth.tsv pred o.obo", "truth.tsv: no current term"),
        ("o.obo truth.tsv truth.tsv", "truth.tsv, line 1: expected a target, a term and a score"),
    ],
)
def test_bad_input_gets_a_message(cafa, words, cause):
    assert cause in cafa(*words.split(), fails=True).stderr


@pytest.mark.parametrize(
    ("words", "name", "value"),
    [
        ("-out there", "out_dir", Path("there")),
        ("-th_=0.5", "th_step", 0.5),
        ("-no_ -p fill", "prop", "fill"),
        ("-i bits", "ia", Path("bits")),
        ("-ia_ pairs", "ia_from", Path("pairs")),
        ("-o -t", "out_dir", Path("-t")),
    ],
)
def test_a_flag_may_be_cut_short(words, name, value):
    assert command.make_context("cafa", [*words.split(), "--", "-o", "pred", "truth"]).params[name] == value


def test_a_start_that_fits_two_flags_is_refused():
    with pytest.raises(click.UsageError, match="-th could be -th_step or -threads"):
        command.make_context("cafa", ["o", "pred", "truth", "-th", "1"])


def test_score_prints_and_writes_the_measures(funcarena, built, tmp_path):
    truth, release = built.sets["held-out"].positives, built.release
    pairs = zip(truth.genes, truth.terms, strict=True)
    rows = (f"{release.genes.names[gene]}\t{release.terms.names[term]}\t1\n" for gene, term in pairs)
    (tmp_path / "perfect.tsv").write_text("".join(rows))
    done = funcarena("score", built.path, tmp_path / "perfect.tsv", "--set", "held-out", "--out", tmp_path)
    printed = [
        line.split()[-4:] for line in done.stdout.splitlines() if line.strip().startswith(("Fmax", "Weighted", "Smin"))
    ]
    assert printed == [["1.000"] * 4, ["1.000"] * 4, ["0.000"] * 4]
    with (tmp_path / "categories.tsv").open() as file:
        found = {(row["fmax"], row["weighted_fmax"], row["smin"]) for row in csv.DictReader(file, delimiter="\t")}
    assert found == {("1.0", "1.0", "0.0")}
