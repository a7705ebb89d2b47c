from zipfile import ZipFile

import pandas as pd
import pytest

from scoring.built.release import Release
from scoring.core.axis import Axis
from scoring.formats.predictions.write import write_predictions
from scoring.methods.catalogue import run_method
from tests.stack.visitor import Visitor

pytestmark = pytest.mark.stack


@pytest.mark.long
@pytest.mark.xdist_group("yeast")
def test_the_yeast_leaderboard_shows_what_the_command_computes(yeast, hosted, browser):
    organizer, team = Visitor(browser, hosted), Visitor(browser, hosted)
    organizer.set_up_site()
    hosted.run("publish", yeast.path, "--slug", "yeast")
    files = {"Diffusion": "diffusion.tsv.zst", "Straw man": "straw-man.npy", "Labels only": "labels-only.npy"}
    for file in files.values():
        hosted.run("predict", file.partition(".")[0], yeast.release.path, "--out", file)
    hosted.run("score", yeast.path, *files.values(), "--out", "results")

    team.sign_up("team")
    team.found_team("/challenges/yeast/", "Diffusion")
    team.upload(hosted.folder / files["Diffusion"])
    team.follow("Leaderboard")
    team.sees("No results yet")
    organizer.page.goto("/challenges/yeast/console/")
    organizer.follow("Close now")
    organizer.send("Close the round")
    organizer.follow("Reveal 2017")
    organizer.send("Reveal")
    team.reloads_until("Round 1, held-out")

    expected = (
        pd.read_csv(hosted.folder / "results/categories.tsv", sep="\t")
        .set_index(["set", "submission"])
        .sort_index(kind="stable")
    )
    for name in ("held-out", "2017"):
        team.follow(name, "Wins and losses")
        wins = team.board()
        team.follow("P20R")
        precisions = team.board()
        assert set(wins) == set(files)
        for entry, file in files.items():
            *categories, overall = expected.loc[name, file.partition(".")[0]].itertuples()
            assert (wins[entry][0][0], wins[entry][1][0]) == (str(overall.rank), f"{overall.mean_auc:.3f}")
            assert wins[entry][-13:] == [[f"▲{row.wins:,}", f"▼{row.losses:,}"] for row in (overall, *categories)]
            assert precisions[entry][-13:] == [[f"{row.mean_p20r:.3f}"] for row in (overall, *categories)]


def test_the_story_of_mousefunc_from_an_empty_site_to_the_reveal(hosted, browser, sources, tmp_path):
    organizer, first, second = (Visitor(browser, hosted, timezone_id="America/Toronto") for _ in range(3))
    without_script, mate = Visitor(browser, hosted, java_script_enabled=False), Visitor(browser, hosted)
    challenge, source = "/challenges/mouse/", sources.with_name

    organizer.set_up_site()
    organizer.follow("New challenge")
    organizer.send("Create draft", {"Title": "Simulated MouseFunc", "Short name": "mouse"})
    organizer.follow("Build from source files")
    files = {"Ontology": ["ontology.obo"], "Annotations": ["annotations.gaf"], "Identifiers": ["identifiers.tsv"]}
    files |= {
        "Networks": ["interactions.tsv"],
        "Properties": ["domains.tsv", "phenotypes.tsv"],
        "Matrices": ["expression.pcl"],
    }
    chosen = {label: list(map(source, names)) for label, names in files.items()}
    organizer.send("Upload and build", chosen | {"Term sizes": "small"})
    organizer.sees("Term sizes: Enter a valid value")
    organizer.send("Upload and build", {"Term sizes": "3, 11, 31, 101, 301"})
    organizer.sees("The files are stored")
    organizer.sees("Leak scan: no real name")
    organizer.follow("Go on to rounds and publishing", "Add a round")
    organizer.send("Add round")
    organizer.follow("Publish")
    organizer.send("Publish")

    for visitor, name in ((first, "A"), (second, "I"), (without_script, "E")):
        visitor.sign_up(name.lower())
        visitor.found_team(challenge, f"Team {name}")
    first.follow("Invite a teammate")
    first.send("Send invitation", {"E-mail address": "mate@example.org"})
    mate.sign_up("mate")
    mate.follow("Account")
    mate.send("Accept")
    mate.sees("Team A")
    with mate.page.expect_download() as download:
        mate.follow("Download the release")
    ZipFile(download.value.path()).extractall(tmp_path)
    release = Release(tmp_path)

    def predict(name, method, data=None, branch=""):
        kept = [at for at, category in enumerate(release.term_categories) if category.startswith(branch)]
        terms = Axis([release.terms.names[at] for at in kept])
        write_predictions(tmp_path / name, run_method(method, release, data)[:, kept], release.genes, terms)
        return tmp_path / name

    def close_round(number):
        organizer.follow("Console", "Close now")
        organizer.send("Close the round")
        first.page.goto(f"{challenge}rounds/{number}/")
        first.reloads_until("Results out")
        first.follow("Leaderboard")

    # Round one: a refused file, a partial entry, and one that is withdrawn afterwards.
    (tmp_path / "broken.tsv").write_text(f"{release.genes.names[0]}\t{release.terms.names[0]}\t1.5\n")
    first.upload(tmp_path / "broken.tsv", "Refused")
    first.sees("line 1: the score 1.5 is outside [0, 1]")
    first.upload(predict("a.tsv.gz", "guilt-by-association", "properties-2"), Method="Shared phenotypes")
    first.sees("Shared phenotypes")
    second.upload(predict("i.parquet", "diffusion", branch="MF"))
    second.sees("BP 3-10: 0%, partial")
    without_script.upload(predict("e.npz", "guilt-by-association", "properties-1"), Method="Shared domains")
    without_script.sees("Shared domains")
    close_round(1)
    assert first.board()["Team I"][0] == ["–"]
    without_script.follow("Withdraw")
    without_script.send("Withdraw")
    first.reloads_until("Withdrawn")

    # Round two, for revised entries. The first upload loses its connection once.
    organizer.follow("Add a round")
    organizer.send("Add round")
    organizer.sees("Round 2 is scheduled")
    first.page.route("**/uploads/?*", lambda route: route.abort(), times=1)
    first.upload(predict("a2.npy", "diffusion"))
    close_round(2)
    first.follow("Team A", "Team A")
    assert first.page.locator("tbody tr").last.locator("td").nth(4).inner_text().startswith("+0.")

    # Months later: a second evaluation with no new upload, and the reveal.
    organizer.follow("Add a later snapshot")
    organizer.send("Upload and score", {"Name": "october", "Later annotations": [source("later.gaf")]})
    organizer.follow("Back to the set-up", "Reveal october")
    organizer.send("Reveal")
    organizer.follow("Reveal the challenge")
    organizer.send("Reveal")
    viewer = Visitor(browser, hosted)
    viewer.page.goto(f"{challenge}rounds/2/sets/october/")
    viewer.reloads_until("▲")
    viewer.sees("Not blind")
    viewer.follow("Terms")
    viewer.page.get_by_label("Category").select_option("BP 101-300")
    viewer.send("Filter")
    viewer.page.locator("tbody a").first.click()
    viewer.sees("SIMG0")
