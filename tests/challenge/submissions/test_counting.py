import pytest


@pytest.fixture
def twice(entered):
    entered.earlier, entered.latest = entered.ours, entered.submit(skill=2)
    entered.run_jobs()
    return entered


def final_entry(world):
    world.close()
    return world.board()["Ours"]["entry"]


def test_the_latest_scored_submission_counts(twice):
    twice.submit(content=b"refused")
    assert final_entry(twice) == twice.latest.pk


def test_a_chosen_submission_counts_whatever_follows(twice):
    twice.post("teammate", f"submissions/{twice.earlier.pk}/choose/")
    twice.submit()
    assert final_entry(twice) == twice.earlier.pk


def test_a_choice_can_be_undone(twice):
    twice.post("captain", f"submissions/{twice.earlier.pk}/choose/")
    twice.post("captain", f"submissions/{twice.earlier.pk}/unchoose/")
    assert final_entry(twice) == twice.latest.pk


def test_the_choice_freezes_at_the_deadline(twice):
    twice.pass_deadline()
    assert "froze" in twice.post("captain", f"submissions/{twice.earlier.pk}/choose/", 409)["detail"]


def test_an_early_withdrawal_lets_another_count(twice):
    twice.post("captain", f"submissions/{twice.latest.pk}/withdraw/")
    assert final_entry(twice) == twice.earlier.pk


def test_a_late_withdrawal_is_marked_and_promotes_nothing(twice):
    twice.close()
    twice.post("captain", f"submissions/{twice.latest.pk}/withdraw/")
    twice.run_jobs()
    ours = twice.board()["Ours"]
    assert (ours["entry"], ours["status"], ours["standings"]) == (twice.latest.pk, "withdrawn", [])


def test_a_disqualified_team_is_not_compared_until_reinstated(entered):
    entered.post("organizer", f"teams/{entered.team.pk}/disqualify/", reason="Looked the genes up")
    entered.post("captain", "submissions/", 400)
    assert "disqualified: Looked the genes up" in entered.page("captain", "workspace")
    entered.close()
    assert (entered.board()["Ours"]["status"], len(entered.board()["Ours"]["standings"])) == ("disqualified", 0)
    assert "Looked the genes up" in entered.page("anonymous", "team", entered.team.pk)
    entered.post("organizer", f"teams/{entered.team.pk}/reinstate/")
    entered.run_jobs()
    assert entered.board()["Ours"]["rank"] == 1


def test_identical_files_are_flagged_only_across_teams(entered):
    entered.submit("captain", skill=9)
    entered.run_jobs()
    assert entered.get("organizer", "identical-uploads/")["count"] == 0
    entered.submit("rival", skill=9)
    entered.run_jobs()
    assert [row["entrant"] for row in entered.get("organizer", "identical-uploads/")["results"]] == [
        "Ours",
        "Ours",
        "Theirs",
    ]
    assert entered.page("organizer", "console-submissions").count("Same file as another") == 3
