import shutil
import sys
from hashlib import sha256
from importlib import import_module

import numpy as np
import pandas as pd
import pytest

from funcarena import InputError, build, open_release, predict
from scoring.methods.catalogue import GUILT, METHODS


def table(release, name):
    return pd.read_csv(release.path / f"{name}.tsv", sep="\t")


def named_places(matrix, rows, columns):
    return {(rows[row], columns[column]) for row, column in zip(*matrix.nonzero(), strict=True)}


@pytest.mark.parametrize("name", ["genes", "terms", "annotations"])
def test_tables_are_those_of_the_files(release, name):
    pd.testing.assert_frame_equal(getattr(release, name), table(release, name))


def test_arrays_are_those_of_the_files(release):
    genes, terms = release.genes["gene"], release.terms["term"]
    assert named_places(release.labels, genes, terms) == set(table(release, "labels").itertuples(index=False))
    links = {(row.term, up) for row in table(release, "hierarchy").dropna().itertuples() for up in row.parents.split()}
    assert named_places(release.parents, terms, terms) == links
    domains = named_places(release.data["domains"], genes, release.data.columns("domains"))
    assert domains == set(table(release, "data/domains").itertuples(index=False))
    expression = table(release, "data/expression").set_index("gene").reindex(genes)
    pd.testing.assert_frame_equal(release.data["expression"], expression)
    network, edges = (
        pd.DataFrame(release.data["interactions"].toarray(), genes, genes),
        table(release, "data/interactions"),
    )
    assert all(network.at[a, b] == network.at[b, a] == weight for a, b, weight in edges.itertuples(index=False))
    assert release.data["interactions"].nnz == 2 * len(edges)


def test_an_unknown_data_set_lists_the_known(release):
    with pytest.raises(InputError, match="no data set 'krogan'; the release has domains, expression"):
        release.data["krogan"]
    assert ("krogan" in release.data, "domains" in release.data) == (False, True)


@pytest.mark.parametrize("name", METHODS)
def test_a_shipped_method_runs_on_the_release_that_a_users_gets(release, name):
    settings = {"data": "domains"} if name == GUILT else {}
    function = import_module(f"scoring.methods.{METHODS[name].module}").predict
    assert np.array_equal(predict(function, release, **settings), predict(name, release, **settings))


def test_a_method_may_be_a_file_or_a_folder_and_import_its_neighbours(release, tmp_path, monkeypatch):
    monkeypatch.setattr("sys.path", sys.path.copy())
    (tmp_path / "beside_the_method.py").write_text("LEVEL = 0.25")
    (tmp_path / "method.py").write_text(
        "from beside_the_method import LEVEL\ndef predict(release, times=1): return release.labels * LEVEL * times"
    )
    assert (predict(tmp_path, release).max(), predict(str(tmp_path / "method.py"), release, times=2).max()) == (
        0.25,
        0.5,
    )


@pytest.mark.parametrize(
    ("source", "message"),
    [
        (None, r"mine\.py: there is no such Python file"),
        ("x = 1", r"mine\.py: this defines no function predict"),
        ("x = 1\ndef predict(:", r"mine\.py, line 2"),
        ("def predict(release): pass", "mine returned nothing"),
        ("def predict(): pass", "mine: too many positional arguments. A method takes a release"),
    ],
)
def test_a_bad_file_is_named(release, tmp_path, source, message):
    if source:
        (tmp_path / "mine.py").write_text(source)
    with pytest.raises(InputError, match=message):
        predict(tmp_path / "mine.py", release)


def test_an_unknown_setting_lists_the_known(release):
    with pytest.raises(InputError, match=r"guilt-by-association: .*'colour'.*here: data"):
        predict(GUILT, release, data="domains", colour=1)


def test_a_rebuild_keeps_an_older_readme_and_its_checksums_until_a_setting_changes(built, sources, tmp_path):
    folder = shutil.copytree(built.path, tmp_path / "built")
    settings = shutil.copytree(sources.parent, tmp_path / "sources") / sources.name
    readme, sums = folder / "release/README.md", folder / "release/SHA256SUMS"
    published = sums.read_text().replace(*(sha256(text).hexdigest() for text in (readme.read_bytes(), b"Older words")))
    readme.write_text("Older words")
    sums.write_text(published)

    settings.write_text(
        settings.read_text().replace("prospective = [", 'prospective = [{name="new", file="later.gaf"},')
    )
    assert "new" in build(settings, folder).sets["name"].tolist()
    assert (readme.read_text(), sums.read_text()) == ("Older words", published)

    settings.write_text(settings.read_text().replace("Simulated organism", "Renamed"))
    assert open_release(build(settings, folder)).title == "Renamed"
    assert readme.read_text().startswith("# Renamed")
