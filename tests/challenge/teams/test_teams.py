import pytest
from django.core import mail
from django.db import IntegrityError, transaction

from challenge.refusal import Refused


def accept(world, role, status=None):
    invitation = world.get(role, "/account/invitations/")["results"][0]
    return world.post(role, f"/account/invitations/{invitation['id']}/accept/", status)


def members(world, role="captain"):
    return {seat["email"].partition("@")[0]: seat for seat in world.get(role, "team/")["members"]}


def test_an_invited_person_joins_takes_over_and_the_founder_leaves(world):
    world.post("captain", "team/invitations/", 201, email="Outsider@Example.org")
    world.run_jobs()
    assert mail.outbox[0].to == ["outsider@example.org"]
    accept(world, "outsider")
    assert "Hand the team over" in world.post("captain", "team/leave/", 409)["detail"]
    world.post("captain", f"team/members/{members(world)['outsider']['id']}/captain/")
    world.post("captain", "team/leave/")
    assert {name: seat["role"] for name, seat in members(world, "outsider").items()} == {
        "teammate": "member",
        "outsider": "captain",
    }


@pytest.mark.parametrize(
    ("role", "reason"), [("rival", "already"), ("organizer", "private data"), ("curator", "private data")]
)
def test_who_cannot_join_or_found_a_team(world, role, reason):
    world.post("captain", "team/invitations/", email=f"{role}@example.org")
    assert reason in accept(world, role, 409)["detail"]
    assert reason in world.post(role, "teams/", 409, name="Another", accept_rules=True)["detail"]


def test_a_competitor_cannot_become_an_organizer(world):
    world.post("organizer", "invitations/", email="rival@example.org", role="organizer")
    accept(world, "rival", 409)
    with pytest.raises(IntegrityError), transaction.atomic():
        world.rival.seats.update(role="organizer")


def test_a_former_organizer_can_never_compete_and_the_last_one_stays(world):
    world.post("organizer", f"people/{world.organizer.seats.get().pk}/remove/", 409)
    world.post("organizer", "invitations/", email="outsider@example.org", role="organizer")
    accept(world, "outsider")
    world.post("outsider", f"people/{world.organizer.seats.get().pk}/remove/")
    assert "private data" in world.post("organizer", "teams/", 409, name="Late", accept_rules=True)["detail"]


def test_leaving_gives_no_fresh_quota(entered):
    entered.post("rival", "team/leave/")
    assert "not found one" in entered.post("rival", "teams/", 409, name="Fresh", accept_rules=True)["detail"]


@pytest.mark.parametrize("name", ["OURS", "Ou\u200brs", "straw  man"])
def test_no_team_can_pass_for_another_entrant(world, name):
    assert "has this name" in world.post("outsider", "teams/", 409, name=name, accept_rules=True)["detail"]


def test_new_rules_must_be_accepted_before_downloading_or_submitting(world):
    world.post("organizer", "rules/", text=world.challenge.rules.get().text.replace("\n", "\r\n"))
    world.get("captain", "release.zip")
    world.post("organizer", "rules/", text="Be kind.")
    world.get("captain", "release.zip", 403)
    with pytest.raises(Refused, match="rules have changed"):
        world.submit()
    world.post("captain", "team/accept-rules/", 409, accept_rules=True, rules_version=1)
    world.post("captain", "team/accept-rules/", accept_rules=True)
    assert world.submit().state == "queued"


def test_only_organizers_admit_people_to_a_challenge_by_invitation(world):
    world.post("organizer", "publish/", visibility="invitation")
    assert world.get("outsider", "/challenges/")["count"] == 0
    world.post("captain", "team/invitations/", email="outsider@example.org")
    assert "must admit you" in accept(world, "outsider", 409)["detail"]
    world.post("organizer", "invitations/", email="outsider@example.org")
    accept(world, "outsider")
    accept(world, "outsider")
    assert "outsider" in members(world)
