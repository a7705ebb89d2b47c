import re

from anonymize.config import Ranking, read_config
from anonymize.designs.build import build
from tests.challenge.world import World


def test_a_challenge_ranked_by_smin_shows_the_measures_of_each_branch(db, sources, tmp_path):
    config = read_config(sources).model_copy(update={"ranking": Ranking(by="smin"), "prospective": []})
    world = World(build(config, tmp_path / "built"))
    assert "ranked by Smin (lowest first)" in (world.built.release.path / "README.md").read_text()
    ours = world.submit("captain", skill=300)
    world.submit("rival", skill=1, seed=1)
    world.run_jobs()
    world.get("anonymous", "rounds/1/sets/held-out/leaderboard/", 404)
    world.close()

    exact, shown = world.board(role="organizer"), world.board()
    ranked = sorted((row for row in exact.values() if row["rank"]), key=lambda row: row["rank"])
    assert ranked[0]["name"] == "Ours"
    assert [row["smin"] for row in ranked] == sorted(row["smin"] for row in ranked)
    for name in ("fmax", "weighted_fmax", "smin"):
        assert shown["Ours"][name] == round(exact["Ours"][name], 3) != exact["Ours"][name]

    standings = world.get("anonymous", "rounds/1/sets/held-out/leaderboard/")["results"][0]["standings"]
    by_branch = {standing["category"].split()[0]: f"{standing['smin']:.3f}" for standing in standings}
    page = world.page("anonymous", "board", 1, "held-out")
    assert dict(re.findall(r'data-category="(\w+)">([\d.]+)', page)[:4]) == by_branch
    assert 'ahead-4" data-category="all">' + by_branch["all"] in page
    for page in (world.page("anonymous", "entry", ours.pk), world.page("anonymous", "category", 1, "held-out", "all")):
        assert "wFmax" in page
        assert f">{by_branch['all']}<" in page
