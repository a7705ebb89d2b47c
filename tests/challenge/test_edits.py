"""Two people change the same thing, or a form is sent long after it was opened."""

from datetime import UTC, datetime

import pytest

from challenge.accounts.models import NamedToken
from challenge.pages.console.round_actions import DeleteRound, EditRound
from challenge.refusal import Refused
from challenge.workflows import rounds
from tests.challenge.world import Form

JULY = datetime(2030, 7, 1, 17, tzinfo=UTC)


def loaded(world, action, **fields):
    """An API request that has read the round, and has yet to take the lock."""
    form = action(world.organizer, {"slug": "sim", "number": 1}, {})
    form.data = form.left_out() | fields
    assert form.is_valid(), form.errors
    return form


def test_a_stale_form_carries_only_what_was_changed(world):
    stale = world.form("organizer", "edit-round", 1)
    world.post("organizer", "rounds/1/edit/", deadline=JULY.isoformat(), live_board=False)
    stale.send(daily_quota=7)
    assert (world.round.deadline, world.round.live_board, world.round.daily_quota) == (JULY, False, 7)


def test_a_real_conflict_is_shown_and_can_then_be_overruled(world):
    stale = world.form("organizer", "edit-round", 1)
    world.post("organizer", "rounds/1/edit/", deadline=JULY.isoformat(), total_quota=50)
    assert "Deadline is now “1 Jul 2030, 17:00 UTC”" in stale.send(409, deadline="2031-01-01T12:00", daily_quota=7)
    assert (world.round.deadline, world.round.daily_quota) == (JULY, 3)
    stale.send()
    assert (world.round.deadline.year, world.round.daily_quota, world.round.total_quota) == (2031, 7, 50)


def test_two_people_may_make_the_same_change(world):
    first, second = (world.form("organizer", "edit-round", 1) for _ in range(2))
    first.send(daily_quota=7)
    second.send(daily_quota=7, total_quota=70)
    assert (world.round.daily_quota, world.round.total_quota) == (7, 70)


def test_racing_requests_for_different_fields_both_hold(world):
    for request in [loaded(world, EditRound, daily_quota=7), loaded(world, EditRound, total_quota=70)]:
        request.carry_out()
    assert (world.round.daily_quota, world.round.total_quota) == (7, 70)


def test_an_edit_that_races_the_closing_never_reopens_the_round(world):
    quota, deadline = loaded(world, EditRound, daily_quota=7), loaded(world, EditRound, deadline=JULY.isoformat())
    rounds.close_round(world.round, world.organizer)
    quota.carry_out()
    with pytest.raises(Refused, match="someone else"):
        deadline.carry_out()
    assert world.round.stage == "judging"


def test_whoever_loses_a_race_to_delete_is_told_so(world):
    first, *others = loaded(world, DeleteRound), loaded(world, DeleteRound), loaded(world, EditRound, daily_quota=7)
    first.carry_out()
    for late in others:
        with pytest.raises(Refused, match="deleted this in the meantime"):
            late.carry_out()


@pytest.mark.parametrize(
    ("role", "name", "first", "second"),
    [
        ("organizer", "edit-challenge", {"title": "One"}, {"summary": "Two"}),
        ("organizer", "edit-page", {"title": "One"}, {"text": "Two"}),
        ("organizer", "set-links", {"term": "A https://a.example/{id}"}, {"gene": "B https://b.example/{id}"}),
        ("captain", "describe", {"method": "One"}, {"outside_data": "Two"}),
        ("organizer", "plan-plates", {"plates": 2}, {"controls": 5}),
        ("organizer", "change-rules", {"text": "One"}, {}),
        ("captain", "rename-team", {"name": "One"}, {}),
        ("organizer", "disqualify", {"reason": "One"}, {}),
    ],
)
def test_every_edit_keeps_the_other_persons_change(world, role, name, first, second):
    key = {
        "edit-page": lambda: world.challenge.pages.create(title="Title", text="Line\r\nbreak").pk,
        "describe": lambda: world.submit(content=b"x").pk,
        "plan-plates": lambda: world.challenge.studies.create(name="gold", state="done").pk,
        "disqualify": lambda: world.team.pk,
    }.get(name)
    keys = [key()] if key else []
    one, other, rival = (world.form(role, name, *keys) for _ in range(3))
    one.send(**first)
    if second:
        other.send(**second)
    ((field, value),) = first.items()
    clash = {field: value + 1 if isinstance(value, int) else f"X{value}"}
    assert f"is now “{value}”" in rival.send(409, **clash)
    assert world.form(role, name, *keys).fields.items() >= (first | second).items()


def test_new_line_breaks_in_the_rules_are_kept_and_need_no_new_consent(world):
    text = world.challenge.rules.get().text.strip()
    assert world.post("organizer", "rules/", text=text.replace("\n", "\r\n"))["message"] == "Nothing was changed."
    world.post("organizer", "rules/", text=text.replace("\n", "\n\n"))
    assert world.challenge.rules.latest().text == text.replace("\n", "\n\n")
    world.get("captain", "release.zip")
    assert world.mail() == []


def test_a_damaged_form_changes_nothing(world):
    world.form("organizer", "edit-round", 1).send(400, seen="x", daily_quota=7)
    assert world.round.daily_quota == 3


def test_a_form_that_is_sent_again_creates_nothing_more(world):
    form = Form(world.client("captain"), "/account/tokens/new/")
    form.fields["name"] = "laptop"
    sent = dict(form.fields)
    assert "Copy the token" in form.send(200)
    assert "sent already" in form.send(409, **sent)
    assert "Copy the token" in form.send(200, **sent | {"name": "cluster"})
    assert NamedToken.objects.count() == 2


def test_a_refused_form_can_be_sent_again(world):
    form = world.form("outsider", "create-team")
    sent = form.fields | {"name": "Theirs", "accept_rules": True}
    form.send(409, **sent)
    world.post("rival", "team/rename/", name="Another")
    form.send(302, **sent)


def test_a_form_from_before_a_new_sign_in_says_what_to_do(world):
    client = world.client("organizer")
    form, client.handler.enforce_csrf_checks = world.form("organizer", "edit-challenge"), True
    assert "reload the page" in form.send(403, csrfmiddlewaretoken="a" * 64)
