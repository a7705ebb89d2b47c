import hashlib
from datetime import UTC, datetime, timedelta

import pytest
from django.core import mail
from django.core.files.uploadedfile import SimpleUploadedFile
from django.utils import timezone

from challenge.refusal import Refused
from challenge.results.scoring import score
from challenge.storage.folder import DurableStorage
from challenge.submissions.models import Submission
from challenge.submissions.quota import REFUSALS_AN_HOUR, quota_of
from challenge.submissions.services import drop_abandoned
from challenge.uploads.models import Upload


def quota(world):
    left = world.get("captain", "team/")["quota"]
    return left["left_today"], left["left_in_total"]


def test_an_upload_gets_a_receipt_and_is_kept_byte_for_byte(world):
    gene, term = world.built.release.genes.names[0], world.built.release.terms.names[0]
    content = f"\ufeff{gene}\t{term}\t0.5\r\n{gene}\tGO:404\t1\r\n".encode()
    number = world.post("captain", "submissions/", 201, file=SimpleUploadedFile("mine.tsv", content))["id"]
    assert world.get("teammate", f"submissions/{number}/")["state"] == "queued"
    world.run_jobs()
    found = world.get("teammate", f"submissions/{number}/")
    assert (found["state"], found["counts"], found["sha256"]) == ("scored", True, hashlib.sha256(content).hexdigest())
    assert (found["receipt"]["scores"], found["receipt"]["ignored_terms"]) == (1, ["GO:404"])
    assert world.get("teammate", f"submissions/{number}/file") == content
    assert sorted(message.to[0] for message in mail.outbox) == ["captain@example.org", "teammate@example.org"]
    assert quota(world) == (2, 19)


def test_a_refused_file_names_its_line_and_costs_no_quota(world):
    gene, term = world.built.release.genes.names[0], world.built.release.terms.names[0]
    refused = world.submit(content=f"{gene},{term},0.5\n\n{gene},{term},7\n".encode(), name="mine.csv")
    world.run_jobs()
    assert "mine.csv, line 3:</strong> the score 7.0 is outside [0, 1]" in world.page(
        "captain", "submission", refused.pk
    )
    assert "Line 3" in mail.outbox[0].body
    assert quota(world) == (3, 20)


def test_a_real_identifier_gets_the_same_answer_as_a_typo(world):
    files = {name: world.submit(content=f"{name}\tSIM:0000002\t1\n".encode()) for name in ("SIMG000001", "typo")}
    world.run_jobs()
    problems = {Submission.objects.get(pk=file.pk).problem.replace(name, "") for name, file in files.items()}
    assert len(problems) == 1


def test_refused_files_have_a_rate_limit_of_their_own(world):
    for _ in range(REFUSALS_AN_HOUR):
        world.submit(content=b"nonsense")
        world.run_jobs()
    with pytest.raises(Refused, match="refused within an hour"):
        world.submit()


def test_the_daily_quota_renews_at_midnight_in_the_challenge_zone(world):
    world.post("organizer", "edit/", time_zone="Asia/Tokyo")
    midnight = datetime(2030, 1, 1, 15, tzinfo=UTC)
    world.challenge.rounds.update(deadline=midnight + timedelta(days=9), total_quota=4)
    for _ in range(3):
        world.submit(at=midnight - timedelta(seconds=1))
    with pytest.raises(Refused, match=r"renews on 2 Jan 2030, 00:00 JST \(UTC\+09:00\)"):
        world.submit(at=midnight - timedelta(seconds=1))
    assert quota_of(world.team, world.challenge.rounds.select_related("challenge").get(), midnight).left_today == 1
    world.submit(at=midnight)
    with pytest.raises(Refused, match="used all 4"):
        world.submit(at=midnight + timedelta(days=1))
    assert Upload.objects.exclude(team=None).count() == 4


def test_a_refund_gives_the_quota_back_and_keeps_the_submission(entered):
    entered.post("organizer", f"submissions/{entered.ours.pk}/refund/")
    assert quota(entered) == (3, 20)
    assert entered.get("captain", f"submissions/{entered.ours.pk}/")["counts"]


def test_the_last_byte_decides_however_long_scoring_waits(world):
    world.pass_deadline()
    deadline = world.round.deadline
    with pytest.raises(Refused, match="Round 1 closed on"):
        world.submit("rival", at=deadline + timedelta(microseconds=1))
    just_in_time = world.submit(at=deadline)
    score.jobs().filter(argument=just_in_time.pk).update(state="running")
    world.run_jobs()
    world.get("anonymous", "rounds/1/sets/held-out/leaderboard/", 404)
    score.jobs().filter(argument=just_in_time.pk).update(state="queued")
    world.run_jobs()
    assert set(world.board()) == {"Ours", "Straw man", "Labels only"}


def test_a_failed_write_to_storage_costs_no_quota(world, monkeypatch):
    def fail(*arguments):
        raise OSError("No space left on device")

    monkeypatch.setattr(DurableStorage, "_save", fail)
    with pytest.raises(OSError, match="No space"):
        world.submit()
    assert quota(world) == (3, 20)


def test_the_sweep_frees_the_quota_of_an_upload_whose_server_died(world):
    world.submit()
    Submission.objects.update(state="arriving", received_at=timezone.now() - timedelta(hours=1))
    Upload.objects.update(length=8 << 30)
    drop_abandoned()
    assert quota(world) == (2, 19), "so large a file may still be on its way to storage"
    Upload.objects.update(length=1 << 30)
    drop_abandoned()
    assert quota(world) == (3, 20)


def test_scoring_twice_changes_nothing(entered):
    before = len(mail.outbox), list(entered.ours.results.values())
    score.run(entered.ours.pk)
    entered.run_jobs()
    assert (len(mail.outbox), list(entered.ours.results.values())) == before


def test_a_failure_is_stated_and_refunded_and_can_be_rescored(world):
    failed = world.submit()
    score.jobs().update(state="failed")
    score.on_failure(failed.pk, "its process was killed")
    assert "its process was killed" in world.page("captain", "submission", failed.pk)
    assert quota(world) == (3, 20)
    world.post("organizer", "rescore/")
    world.run_jobs()
    assert world.get("captain", f"submissions/{failed.pk}/")["state"] == "scored"
    assert quota(world) == (3, 20)


def test_the_next_submission_inherits_the_description(entered):
    entered.post("captain", f"submissions/{entered.ours.pk}/describe/", method="Kernels", outside_data="STRING")
    following = entered.submit()
    assert (following.method, following.outside_data) == ("Kernels", "STRING")
