from datetime import timedelta

import pytest
from django.db import transaction
from django.utils import timezone

from challenge.jobs import worker
from challenge.jobs.models import Job
from challenge.jobs.runner import Outcome, claim, finish
from challenge.jobs.tasks import TASKS, Task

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
