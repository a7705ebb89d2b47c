from datetime import timedelta
from importlib import import_module

import pytest
from django.db import transaction
from django.utils import timezone

from challenge.jobs import runner, worker
from challenge.jobs.models import Job
from challenge.jobs.runner import Outcome, claim, finish
from challenge.jobs.tasks import TASKS, Task, find_task
from challenge.jobs.turns import next_job
from tests.challenge.world import run_jobs

FAILURES = []


def nothing(argument):
    pass


TASK = Task("nothing", nothing, on_failure=lambda *failure: FAILURES.append(failure))


@pytest.fixture
def job(db, monkeypatch):
    FAILURES.clear()
    monkeypatch.setitem(TASKS, "nothing", TASK)
    TASK.enqueue(7, "A job")
    return Job.objects.get()


def let_lease_run_out():
    Job.objects.update(due_at=timezone.now() - timedelta(seconds=1))


def test_only_one_worker_claims_a_job(job):
    assert [claim(copy) for copy in (Job.objects.get(), job)] == [True, False]


def test_an_equal_job_that_has_not_started_serves_for_both(job):
    TASK.enqueue(7, "A job")
    assert Job.objects.count() == 1
    claim(job)
    TASK.enqueue(7, "A job")
    assert Job.objects.count() == 2


def test_a_job_is_part_of_its_transaction(job):
    with transaction.atomic():
        TASK.enqueue(8, "Another")
        transaction.set_rollback(True)
    assert Job.objects.count() == 1


def test_the_sweep_leaves_a_live_lease_alone(job):
    claim(job)
    worker.sweep()
    assert Job.objects.get().state == "running"


def test_a_lost_job_is_retried_and_its_first_worker_can_no_longer_finish_it(job):
    claim(job)
    let_lease_run_out()
    worker.sweep()
    assert claim(Job.objects.get())
    finish(job, Outcome())
    assert (Job.objects.get().state, Job.objects.get().attempts) == ("running", 2)


def test_a_job_fails_once_after_its_last_attempt(job):
    while claim(Job.objects.get()):
        let_lease_run_out()
        worker.sweep()
    assert (Job.objects.get().state, Job.objects.get().attempts) == ("failed", TASK.most_attempts)
    assert FAILURES == [(7, "its worker stopped")]


def test_a_job_whose_subject_is_gone_fails_without_stopping_the_sweep(job, monkeypatch):
    orphaned = Task("nothing", nothing, on_failure=lambda *failure: Job.objects.get(pk=0), most_attempts=1)
    monkeypatch.setitem(TASKS, "nothing", orphaned)
    claim(job)
    let_lease_run_out()
    worker.sweep()
    assert Job.objects.get().state == "failed"


def test_a_job_of_an_unknown_kind_fails_whether_it_waits_or_was_lost(job):
    lost = Job.objects.create(kind="moved.away", argument=1, state="running", attempts=1, lane="mail")
    Job.objects.update(kind="moved.away")
    let_lease_run_out()
    runner.run_job(Job.objects.get(pk=job.pk))
    worker.sweep()
    assert list(Job.objects.values_list("state", flat=True)) == ["failed", "failed"]
    assert "knows no job of the kind moved.away" in Job.objects.exclude(pk=lost.pk).get().log


def test_one_failing_step_holds_up_no_other_part_of_the_sweep(job, settings, monkeypatch):
    monkeypatch.setitem(TASKS, "faulty", faulty := Task("faulty", nothing, on_failure=int, most_attempts=1))
    faulty.enqueue(1, "Its failure handler fails too")
    settings.PERIODIC_WORK = ["no.such.step", f"{__name__}.last_step"]
    for one in Job.objects.all():
        claim(one)
    let_lease_run_out()
    worker.sweep()
    assert (Job.objects.get(pk=job.pk).state, FAILURES) == ("queued", ["the last step ran"])


def last_step():
    FAILURES.append("the last step ran")


def test_every_kind_that_was_ever_stored_has_its_task_and_lane():
    stored = import_module("challenge.jobs.migrations.0003_names_and_lanes").KINDS.values()
    assert [(kind, find_task(kind).lane) for kind, _ in stored] == list(stored)


def test_mail_and_results_do_not_wait_behind_analyses(job):
    for kind in ("draw-evidence", "refresh-boards", "send-mail"):
        find_task(kind).enqueue(1, kind)
    assert [next_job(lane).label for lane in worker.lanes_of(["general"])] == ["send-mail", "refresh-boards", "A job"]


def test_challenges_take_turns_and_so_do_the_people_in_one(job):
    claim(job)
    for number, (scope, owner) in enumerate(["Ax"] * 4 + ["Ay"] * 2 + ["Bz"] * 2):
        TASK.enqueue(100 + number, scope + owner, scope, owner)
    order = []
    while following := next_job(TASK.lane):
        claim(following)
        order.append(following.label)
    assert order == ["Ax", "Bz", "Ay", "Bz", "Ax", "Ay", "Ax", "Ax"]


@pytest.mark.parametrize(("lane", "state"), [("scoring", "queued"), ("analyses", "failed")])
def test_scoring_waits_for_a_full_disk_however_long(job, lane, state):
    Job.objects.update(lane=lane, attempts=500, state="running")
    finish(Job.objects.get(), Outcome(failure=runner.NO_ROOM))
    assert Job.objects.get().state == state


def test_scoring_and_its_mail_need_no_page_addresses(world, settings):
    """Working one out imports every view, which must not happen while the database is locked."""
    world.submit()
    world.pass_deadline()
    settings.ROOT_URLCONF = "no.such.module"
    run_jobs(lane__in=["scoring", "results"])
    assert world.round.results_shown_at
    assert Job.objects.filter(kind="send-mail").count() == 5


def test_a_job_waits_for_an_equal_one_that_is_running(job):
    claim(job)
    TASK.enqueue(7, "Again")
    assert next_job(TASK.lane) is None
    finish(job, Outcome())
    assert next_job(TASK.lane).label == "Again"
