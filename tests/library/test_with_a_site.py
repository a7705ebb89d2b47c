"""The tutorial and the client, against a real site on SQLite."""

import os
import re
import sys
from pathlib import Path

import pandas as pd
import pytest
from scipy import sparse

from funcarena import Client, InputError, score
from tests.stack.site import Site

pytestmark = [pytest.mark.stack, pytest.mark.xdist_group("library")]
TUTORIAL = Path(__file__).parents[2] / "docs" / "tutorial.md"


@pytest.fixture(scope="module")
def team(built, tmp_path_factory):
    folder = tmp_path_factory.mktemp("site")
    with Site(folder, XDG_CONFIG_HOME=str(folder / "config"), XDG_CACHE_HOME=str(folder / "cache")) as site:
        organizer, captain = site.people("organizer", "captain")
        site.publish(built.path, "open")
        site.serve()
        captain.found_team("open")
        organizer.post("open/rounds/1/edit/", daily_quota=20)
        yield captain


@pytest.fixture
def client(team, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    return Client(team.site.url, team.token)


def test_the_tutorial_runs_as_it_stands(team, tmp_path):
    session = [f"import os, subprocess; os.chdir({str(tmp_path)!r})"]
    for language, block in re.findall(r"^```(\w*)\n(.*?)^```", TUTORIAL.read_text(), re.S | re.M):
        if language == "sh":
            session.append(f"subprocess.run(['sh', '-ec', {block!r}], check=True)")
        elif file := re.match(r"# (\w+\.py)\n", block):
            session.append(f"with open({file[1]!r}, 'w') as file: file.write({block!r})")
        else:
            session.append(block)
    session.append("auc = results.leaderboard.set_index('submission').mean_auc; assert auc.combined > auc.partners")
    team.site.env["PATH"] = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    team.site.run("login", team.site.url, "--token", team.token)
    said = team.site.run(program=(sys.executable, "-c", "\n".join(session)))
    newest = team.rows("open/submissions/")[0]
    assert (newest["state"], newest["method"]) == ("scored", "Partners and shared properties vote")
    assert f"Submission {newest['id']} is scored" in said


@pytest.mark.parametrize("form", ["array", "sparse", "table"])
def test_the_site_scores_what_the_client_sends_as_the_library_does(client, built, release, entries, form):
    scores = entries["diffusion"]
    table = (
        pd.DataFrame(scores, release.genes["gene"], release.terms["term"]).iloc[:, 5:].assign(**{"SIM:0000001": 0.5})
    )
    value = {"array": scores, "sparse": sparse.csr_array(scores), "table": table}[form]
    submission = client.submit("open", value, wait=True)
    theirs, ours = submission.results.query("set == 'live'"), score(built.path, value, sets="live").categories
    for column in ("mean_auc", "coverage", "fmax"):
        # The site rounds live results to three decimals.
        assert theirs[column].tolist() == pytest.approx(ours[column].tolist(), abs=5.1e-4, nan_ok=True)
    assert "<td>live</td>" in submission._repr_html_()
    assert client.status("open").submissions.query("counts")["number"].tolist() == [submission.number]


def test_a_bad_file_is_refused_before_it_is_sent(client, tmp_path):
    before = client.status("open").record
    (tmp_path / "bad.tsv").write_text("nobody\tSIM:0000002\t1\n")
    with pytest.raises(InputError, match="line 1: 'nobody' is not a gene"):
        client.submit("open", tmp_path / "bad.tsv")
    assert client.status("open").record == before


def test_downloading_again_opens_the_same_release_but_no_other(client, release, tmp_path):
    for _ in range(2):
        assert client.download("open", tmp_path).genes.equals(release.genes)
    (tmp_path / "release/SHA256SUMS").write_text("another")
    with pytest.raises(InputError, match="is not the release of open"):
        client.download("open", tmp_path)
