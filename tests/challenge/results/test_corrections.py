"""The scorer changes under a running site."""

import pytest

from challenge.results import boards, corrections, scoring, store
from challenge.results.scoring import rescore_outdated
from scoring.measures.per_term import results
from tests.challenge.world import run_jobs


@pytest.fixture
def upgrade(monkeypatch):
    """Brings in a scorer that halves every measure."""

    def install():
        whole = results.measures_of
        monkeypatch.setattr(results, "measures_of", lambda placement: whole(placement) / 2)
        for module in (boards, corrections, scoring, store):
            monkeypatch.setattr(module, "SCORER_VERSION", results.SCORER_VERSION + 1)
        rescore_outdated()

    return install


def auc(world, name="held-out"):
    return world.board(name, role="organizer")["Ours"]["mean_auc"]


def test_a_board_that_is_out_keeps_its_numbers_until_a_marked_correction(entered, upgrade):
    world = entered
    world.close()
    shown, hidden = auc(world), auc(world, "later")
    world.post("organizer", "corrections/", 409, reason="Nothing has changed")
    upgrade()
    assert "scored again yet" in world.post("organizer", "corrections/", 409, reason="Too soon")["detail"]
    world.post("rival", f"submissions/{world.theirs.pk}/withdraw/")
    world.run_jobs()
    own = {row["set"]: row for row in world.get("organizer", f"submissions/{world.ours.pk}/results/")["results"]}
    assert auc(world) == own["held-out"]["standings"][-1]["mean_auc"] == shown
    assert (auc(world, "later"), world.board()["Theirs"]["status"]) == (pytest.approx(hidden / 2), "withdrawn")
    assert "Corrected" not in world.page("anonymous", "board", 1, "held-out")

    assert world.url("issue-correction") in world.page("organizer", "console")
    world.post("organizer", "corrections/", reason="<AUC> was doubled")
    assert "being corrected" in world.mail()[0].subject
    world.run_jobs()
    assert auc(world) == pytest.approx(shown / 2)
    assert "&lt;AUC&gt; was doubled" in world.page("anonymous", "board", 1, "held-out")
    assert "Corrected" not in world.page("organizer", "board", 1, "later")
    assert world.url("issue-correction") not in world.page("organizer", "console")


def test_a_round_never_comes_out_with_the_numbers_of_two_scorers(entered, upgrade):
    before = auc(entered)
    upgrade()
    entered.pass_deadline()
    run_jobs(kind="score", argument=entered.theirs.pk)
    run_jobs(kind="refresh-boards")
    assert entered.round.stage == "judging"
    entered.run_jobs()
    assert (entered.round.stage, auc(entered)) == ("finished", pytest.approx(before / 2))
