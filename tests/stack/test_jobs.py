"""The caps on a job, and a new scorer, on PostgreSQL and Celery."""

import re
import shutil

import pytest

from tests.stack.site import ROOT, Site, play

pytestmark = pytest.mark.stack
HALVE_EVERY_MEASURE = """
whole_measures_of = measures_of
def measures_of(placement):
    return whole_measures_of(placement) / 2
"""


def test_a_job_past_a_cap_fails_at_once_costs_no_quota_and_can_be_rescored(tmp_path, services, built, entry_file):
    with Site(tmp_path, **services) as site:
        organizer, team = site.people("organizer", "first")
        site.publish(built.path)
        site.serve()
        team.found_team()
        quota, numbers = team.get("sim/team/")["quota"], []
        for cap, value, cause in (("MEMORY_BYTES", 20 << 20, "20 MiB of memory"), ("SECONDS", 0.1, "limit of 0.1 s")):
            worker = site.start("worker", "--queue", "scoring", **{f"FUNCARENA_JOB_{cap}": str(value)})
            numbers.append(team.put(entry_file.read_bytes()).json()["id"])
            receipt = team.receipt(numbers[-1])
            assert (receipt["state"], cause in receipt["problem"]) == ("failed", True)
            assert [job["attempts"] for job in organizer.rows("sim/jobs/") if cause in job["log"]] == [1]
            assert worker.process.poll() is None
            worker.kill()
        assert team.get("sim/team/")["quota"] == quota
        site.start("worker", "--queue", "scoring")
        organizer.post("sim/rescore/")
        assert [team.receipt(number)["state"] for number in numbers] == ["scored"] * 2


def copy_with_a_new_scorer(folder):
    for name in ("anonymize", "challenge", "funcarena", "scoring", "static", "templates"):
        shutil.copytree(ROOT / name, folder / name)
    scorer = folder / "scoring/measures/per_term/results.py"
    source, raised = re.subn(r"(?m)^SCORER_VERSION = ", r"\g<0>1 + ", scorer.read_text())
    assert raised == 1
    scorer.write_text(source + HALVE_EVERY_MEASURE)
    return folder


def test_a_new_scorer_rescores_every_entry_when_the_site_starts_and_a_correction_shows_it(
    tmp_path, services, built, entry_file
):
    def mean_aucs():
        return {name: standings[-1]["mean_auc"] for name, standings in organizer.standings().items()}

    with Site(tmp_path / "site", **services) as site:
        site.serve()
        site.start("worker")
        organizer = play(site, built, entry_file)
        organizer.finished_jobs()
        before, submissions = mean_aucs(), organizer.rows("sim/submissions/")
    site.env["PYTHONPATH"] = str(copy_with_a_new_scorer(tmp_path / "release"))
    with site:
        site.serve()
        site.start("worker")
        assert {job["state"] for job in organizer.finished_jobs()} == {"done"}
        assert (len(before), mean_aucs()) == (4, before)
        organizer.post("sim/corrections/", reason="Every measure was twice too large")
        organizer.finished_jobs()
        assert mean_aucs() == pytest.approx({name: auc / 2 for name, auc in before.items()})
        assert organizer.rows("sim/submissions/") == submissions
