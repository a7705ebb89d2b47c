import hashlib
import random
import re
import shutil
import subprocess
import sys
from collections import Counter

import pytest

from anonymize.config import read_config
from anonymize.designs.build import build
from anonymize.designs.leaks import scan_release
from scoring.errors import InputError
from scoring.formats.predictions.read import read_predictions
from scoring.formats.tables import read_columns


def contents(folder):
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.fixture
def own_sources(sources, tmp_path):
    return shutil.copytree(sources.parent, tmp_path / "sources") / "challenge.toml"


def edit(path, change):
    path.write_text(change(path.read_text()))


def test_nothing_in_the_release_depends_on_the_order_of_the_sources(built, own_sources, tmp_path):
    def reorder(name, head, cells=lambda row: row, separator="\n"):
        def change(text):
            rows = ["\t".join(cells(line.split("\t"))) for line in text.rstrip("\n").split(separator)]
            return separator.join(rows[:head] + random.Random(0).sample(rows[head:], len(rows) - head)) + "\n"

        edit(own_sources.with_name(name), change)

    for name in ("annotations.gaf", "identifiers.tsv", "domains.tsv", "phenotypes.tsv"):
        reorder(name, 2)
    reorder("ontology.obo", 1, separator="\n\n")
    reorder("interactions.tsv", 1, lambda row: row if row[0] == "gene_a" else [row[1], row[0], row[2]])
    reorder("expression.pcl", 2, lambda row: row[:3] + row[:2:-1])
    again = build(read_config(own_sources), tmp_path / "again")
    assert contents(again.release.path) == contents(built.release.path)


def test_without_a_seed_two_builds_share_no_alias_and_no_split(own_sources, tmp_path):
    edit(own_sources, lambda text: text.replace("seed = 1\n", ""))
    first, second = (build(read_config(own_sources), tmp_path / name) for name in "ab")
    assert not set(first.release.genes.names) & set(second.release.genes.names)
    held_out = [{one.gene_ids[gene] for gene in one.sets["held-out"].genes} for one in (first, second)]
    assert len(held_out[0] & held_out[1]) < len(held_out[0]) / 2


def test_the_release_holds_no_real_name_no_seed_and_no_hint_of_the_live_slice(built):
    everything = b"".join(contents(built.release.path).values()).decode()
    assert not re.search(r"SIMG\d|SL\d{5}W|Sim\d+p|domain -?\d|array \d|seed|\blive\b", everything)
    assert Counter(read_columns(built.private / "genes.tsv", "split")[0]) == {
        "training": 480,
        "held-out": 72,
        "live": 48,
    }
    assert built.private.stat().st_mode & 0o077 == 0


def test_the_checksums_cover_every_file(built):
    files = contents(built.release.path)
    listed = dict(line.split("  ")[::-1] for line in files.pop("SHA256SUMS").decode().splitlines())
    assert listed == {name: hashlib.sha256(content).hexdigest() for name, content in files.items()}


def test_the_readme_example_writes_a_valid_submission(built, tmp_path):
    release = shutil.copytree(built.release.path, tmp_path / "release")
    example = re.search(r"```python\n(.*?)```", (release / "README.md").read_text(), re.S)[1]
    subprocess.run([sys.executable, "-c", example], cwd=release, check=True)
    assert read_predictions(release / "predictions.parquet", built.release.genes, built.release.terms).attempted.all()


def test_the_practice_challenge_has_the_training_genes_under_the_same_aliases(built, tmp_path):
    practice = build(read_config(built.release.path / "challenge.toml"), tmp_path / "practice")
    assert practice.release.genes.names == [built.release.genes.names[gene] for gene in built.release.training_genes]
    assert list(practice.sets) == ["held-out", "training"]
    assert practice.release.data_kinds == built.release.data_kinds


def test_a_real_name_in_kept_text_fails_the_build_and_leaves_nothing(shop):
    with pytest.raises(InputError, match=r"data/d\.tsv, line 2: leak: 'b' is a gene's real name"):
        shop.build(data=shop.data("properties", "A\tb\n", keep_names=True))
    assert not [path for path in shop.folder.iterdir() if path.is_dir()]


def test_numbers_and_fixed_words_that_are_also_synonyms_are_no_leak(shop):
    shop.file("a.gaf", shop.gaf("A T:2 IDA training 1|1.0|gene|weight", "B T:3"))
    assert shop.build(data=shop.data("network", "A B 1\n")).manifest["leak_scan"]["cells"] > 0


def test_the_scan_finds_an_annotation_of_a_held_out_gene(built, tmp_path):
    release = shutil.copytree(built.release.path, tmp_path / "release")
    hidden, term = built.release.genes.names[built.sets["held-out"].genes[0]], built.release.terms.names[0]
    edit(release / "labels.tsv", lambda text: f"{text}{hidden}\t{term}\n")
    with pytest.raises(InputError, match="leak: a held-out gene"):
        scan_release(release, [], {hidden}, {term}, ["expression"])


def test_an_interrupted_build_leaves_nothing(sources, tmp_path):
    def interrupt(step):
        if "prospective" in step:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        build(read_config(sources), tmp_path / "out", interrupt)
    assert not list(tmp_path.iterdir())


def test_a_second_build_keeps_the_release_and_adds_the_same_set_as_a_first_would(built, own_sources, tmp_path):
    out = shutil.copytree(built.path, tmp_path / "out")
    edit(own_sources, lambda text: text.replace('{ name = "later"', '{ name = "again"'))
    again = build(read_config(own_sources), out)
    assert contents(again.release.path) == contents(built.release.path)
    assert again.set_file("again").read_bytes() == again.set_file("later").read_bytes()
    assert list(again.sets) == ["held-out", "live", "later", "again", "training"]


@pytest.mark.parametrize(
    ("file", "message"), [("domains.tsv", "changed .*data set domains"), ("later.gaf", "a new name")]
)
def test_a_second_build_refuses_changed_inputs(built, own_sources, tmp_path, file, message):
    out = shutil.copytree(built.path, tmp_path / "out")
    edit(own_sources.with_name(file), lambda text: text[: text.rindex("\n", 0, -1) + 1])
    with pytest.raises(InputError, match=message):
        build(read_config(own_sources), out)
    assert contents(out) == contents(built.path)


def test_a_folder_with_other_files_is_never_overwritten(shop):
    with pytest.raises(InputError, match="is not a built challenge"):
        shop.build(out=".")


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("held_out", "heldout", r"line \d+: split.heldout: unknown key"),
        ("held_out = 0.2", "held_out = 10", "split.held_out: Input should be less than 1"),
        ("domains.tsv", "gone.tsv", "data.#2.file: there is no file gone.tsv"),
        ('name = "domains"', 'name = "../domains"', "a name becomes a file name"),
        ('name = "later"', 'name = "live"', "built-in evaluation set"),
        ('name = "domains"', 'name = "Expression"', "used twice"),
        ("title =", "title", "not valid TOML.*line 2"),
    ],
)
def test_mistakes_in_the_settings_are_named(own_sources, old, new, message):
    edit(own_sources, lambda text: text.replace(old, new))
    with pytest.raises(InputError, match=message):
        read_config(own_sources)
