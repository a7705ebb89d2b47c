import io
from datetime import timedelta

import numpy as np
import pytest
from django.core.files.storage import default_storage
from django.db import transaction
from django.utils import timezone

from challenge.jobs.models import Job
from challenge.results.models import Board
from challenge.robustness import measuring as robustness
from challenge.robustness.models import Robustness
from challenge.workflows.export import request_export
from scoring.robustness.experiment import RobustnessExperiment
from tests.challenge.world import remove_all_discarded

HELD_OUT, LIVE = (f"rounds/1/sets/{name}/robustness/" for name in ("held-out", "live"))


def numbers(rows):
    return [value for row in rows for value in row.values() if isinstance(value, float)]


def test_an_open_round_measures_only_its_live_board(entered):
    assert len(entered.get("anonymous", LIVE)["results"]) == 8
    assert entered.get("organizer", HELD_OUT)["results"] == []
    assert "once the round's results are out" in entered.page("organizer", "robustness", 1, "held-out")
    stale = Robustness.objects.get().tables["pairs"]
    entered.submit("rival", seed=5)
    entered.run_jobs()
    remove_all_discarded()
    assert not default_storage.exists(stale)
    assert default_storage.exists(Robustness.objects.get().tables["pairs"])


def test_a_large_live_board_is_measured_only_once_uploads_pause(entered, monkeypatch):
    monkeypatch.setattr(robustness, "FEW_ENTRIES", 3)
    jobs = robustness.measure_robustness.jobs()
    jobs.delete()
    entered.submit("rival", seed=5)
    entered.run_jobs()
    robustness.measure_quiet_boards()
    assert not jobs.exists()
    assert "stood unchanged for 10 minutes" in entered.page("anonymous", "robustness", 1, "live")

    Board.objects.update(computed_at=timezone.now() - timedelta(minutes=10))
    robustness.measure_quiet_boards()
    for state in ("running", "failed"):
        jobs.update(state=state, finished_at=timezone.now())
        robustness.measure_quiet_boards()
        assert jobs.count() == 1
    assert "The measurement failed" in entered.page("anonymous", "robustness", 1, "live")
    jobs.update(finished_at=timezone.now() - robustness.RETRY_FAILED_AFTER)
    robustness.measure_quiet_boards()
    entered.run_jobs()
    assert Robustness.objects.get().board.truth.name == "live"


def test_a_long_measurement_lets_other_jobs_go_first_and_still_ends(entered, monkeypatch):
    monkeypatch.setattr(robustness, "TURN_SECONDS", 0)
    expected = Robustness.objects.get().summary
    Robustness.objects.all().delete()
    for upload in entered.challenge.submissions.values_list("upload", flat=True):
        for name in default_storage.listdir(folder := f"studies/derived/entries/{upload}")[1]:
            default_storage.delete(f"{folder}/{name}")
    request_export(entered.challenge, entered.organizer)
    for _ in range(4):
        robustness.measure_robustness.run(entered.challenge.pk)
        assert not Robustness.objects.exists()
    assert Job.objects.first().kind == robustness.measure_robustness.kind
    robustness.measure_robustness.run(entered.challenge.pk)
    assert Robustness.objects.get().summary == expected


def test_what_storage_keeps_of_a_lost_database_is_not_taken_for_a_new_entrys(world):
    def summary(skill):
        with transaction.atomic():
            world.submit("captain", skill=skill)
            world.run_jobs()
            rows = world.get("anonymous", LIVE)["results"]
            transaction.set_rollback(True)
        return rows

    assert summary(9) != summary(0.5)


def test_what_is_shown_as_the_challenge_ends(entered):
    world = entered
    world.close()
    assert "pairs of entries keep their order" in world.page("anonymous", "board", 1, "held-out")
    assert [world.get(role, f"{HELD_OUT}later/")["results"] for role in ("anonymous", "organizer")] == [[], []]
    assert "later annotations" not in world.page("anonymous", "robustness", 1, "held-out")
    world.reveal_set()
    later, summary, pairs = (world.get("anonymous", HELD_OUT + part)["results"] for part in ("later/", "", "pairs/"))
    assert {row["name"]: row["rank"] for row in later} == {name: row["rank"] for name, row in world.board().items()}
    assert all(value == round(value, 3) for value in numbers(later + summary + pairs))
    assert len(pairs) == 8 * 6
    assert world.get("anonymous", f"{HELD_OUT}pairs/", page_size=5, page=2)["results"] == pairs[5:10]
    assert world.get("anonymous", f"{HELD_OUT}pairs/", format="csv").count(b",Ours,") == 8 * 3
    assert "later annotations" in world.page("anonymous", "robustness", 1, "held-out", hiding="least-studied")

    world.reveal()
    experiment = RobustnessExperiment(world.built, world.built.sets["held-out"])
    files = {"Ours": world.predictions(skill=9), "Theirs": world.predictions(skill=1, seed=1)}
    offline = experiment.run({name: experiment.place(np.load(io.BytesIO(file))) for name, file in files.items()})
    on_site = {row["name"]: row["later_mean_p20r"] for row in world.get("anonymous", f"{HELD_OUT}later/")["results"]}
    for row in offline.later.records():
        assert on_site[row["entry"]] == pytest.approx(row["later_mean_p20r"], abs=1e-11)
