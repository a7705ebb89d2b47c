from datetime import UTC, datetime, timedelta

import pytest
from django.core import mail
from django.utils import timezone

from challenge.times import with_zone


def later(days):
    return (timezone.now() + timedelta(days)).isoformat()


def test_times_are_entered_and_shown_with_their_zone(world):
    world.post("organizer", "edit/", time_zone="Europe/Berlin")
    world.post("organizer", "rounds/1/edit/", deadline="2030-07-01T17:00", time_zone="America/New_York")
    assert world.round.deadline == datetime(2030, 7, 1, 21, tzinfo=UTC)
    assert "1 Jul 2030, 23:00 CEST (UTC+02:00)" in world.page("anonymous", "round", 1)
    assert with_zone(world.round.deadline, "Asia/Dubai") == "2 Jul 2030, 01:00 UTC+04:00"


@pytest.mark.parametrize(
    "deadline", ["2030-07-01T12:34:56.789+00:00", "2030-10-27T01:30:00+00:00"], ids=["seconds", "repeated hour"]
)
def test_saving_the_form_again_moves_nothing(world, deadline):
    world.post("organizer", "edit/", time_zone="Europe/Berlin")
    world.post("organizer", "rounds/1/edit/", deadline=deadline)
    before = world.round.opens_at, datetime.fromisoformat(deadline)
    world.form("organizer", "edit-round", 1).send()
    assert (world.round.opens_at, world.round.deadline) == before


@pytest.mark.parametrize("deadline", ["2030-03-31T02:30", "2030-10-27T02:30"])
def test_a_time_that_the_clock_change_skips_or_repeats_is_refused(world, deadline):
    errors = world.post("organizer", "rounds/1/edit/", 400, deadline=deadline, time_zone="Europe/Berlin")
    assert "clocks change" in errors["deadline"][0]


def test_rounds_never_overlap(world):
    assert "overlap" in world.post("organizer", "rounds/", 400, opens_at=later(29), deadline=later(50))["detail"]
    world.post("organizer", "rounds/", 201, opens_at=later(40), deadline=later(50))
    assert "overlap" in world.post("organizer", "rounds/1/edit/", 400, deadline=later(41))["detail"]
    assert [(one["daily_quota"], one["total_quota"]) for one in world.get("anonymous", "rounds/")["results"]] == [
        (3, 20)
    ] * 2


def test_a_round_may_open_in_the_minute_in_which_the_last_one_closed(world):
    closed = (timezone.now() - timedelta(minutes=5)).replace(second=30)
    world.challenge.rounds.update(opens_at=closed - timedelta(1), deadline=closed)
    world.post("organizer", "rounds/", 201, opens_at=f"{closed:%Y-%m-%dT%H:%M}", time_zone="UTC")
    assert world.challenge.rounds.last().opens_at == closed + timedelta(seconds=1)


def test_a_deadline_extends_until_the_results_are_shown(entered):
    entered.pass_deadline()
    entered.post("organizer", "rounds/1/edit/", deadline=later(1))
    assert entered.round.stage == "open"
    entered.close()
    assert "results have been shown" in entered.post("organizer", "rounds/1/edit/", 409, deadline=later(1))["detail"]


def test_a_round_with_submissions_cannot_be_deleted(entered):
    entered.post("organizer", "rounds/", opens_at=later(40), deadline=later(50))
    entered.post("organizer", "rounds/2/delete/")
    entered.post("organizer", "rounds/1/delete/", 409)
    assert entered.round.number == 1


def test_reveals_wait_for_the_last_deadline_and_end_the_rounds(entered):
    entered.close()
    entered.post("organizer", "rounds/")
    entered.post("organizer", "sets/later/reveal/", 409)
    entered.post("organizer", "reveal/", 409)
    entered.close()
    entered.post("organizer", "sets/held-out/reveal/", 409)
    entered.post("organizer", "sets/later/reveal/")
    assert "have been revealed" in entered.post("organizer", "rounds/", 409)["detail"]


@pytest.mark.parametrize("deadline", ["2030-07-01", "20300701", "2030-07-01+01:00"])
def test_a_date_without_a_time_is_refused(world, deadline):
    assert "time of day" in world.post("organizer", "rounds/1/edit/", 400, deadline=deadline)["deadline"][0]


def test_a_zone_that_is_sent_for_the_deadline_leaves_the_opening_alone(world):
    before = world.round.opens_at
    world.post("organizer", "rounds/1/edit/", deadline="2030-07-01T17:00", time_zone="America/New_York")
    assert world.round.opens_at == before


def test_teams_hear_of_a_new_deadline_but_not_of_a_new_quota(world):
    world.post("organizer", "rounds/1/edit/", daily_quota=9)
    assert world.mail() == []
    world.post("organizer", "rounds/1/edit/", deadline="2030-07-01T17:00")
    letters = world.mail()
    assert len(letters) == 3
    assert "Deadline: 1 Jul 2030, 17:00 UTC\n\nhttp://127.0.0.1:8000/challenges/sim/" in letters[0].body
    world.post("organizer", "rounds/1/close/")
    assert "closed early" in world.mail()[0].subject


def test_teams_hear_of_a_revealed_set_only_once_it_is_scored(entered):
    entered.close()
    entered.ours.results.filter(set_digest=entered.challenge.sets.get(name="later").digest).update(set_digest="lost")
    entered.post("organizer", "sets/later/reveal/")
    entered.run_jobs()
    assert not [one for one in mail.outbox if "prospective" in one.subject]
    for _ in range(2):
        entered.post("organizer", "rescore/")
        entered.run_jobs()
    told = [one for one in mail.outbox if "prospective" in one.subject]
    assert (len(told), told[0].body.endswith("/rounds/1/sets/later/\n")) == (3, True)
