"""Nobody gets in, or back in, by a side door."""

import pytest

from challenge.accounts.services import create_verified_user
from challenge.refusal import Refused
from challenge.workflows.folders import publish_folder
from tests.challenge.world import PASSWORD, World


def join(world, name, role, team=None, status=None):
    return world.post(name, f"/account/invitations/{world.invitation(name, role, team).pk}/accept/", status)


def found(world, name, status=None):
    return world.post(name, "teams/", status, name="Fresh", accept_rules=True)


def sign_up_anew(world, name):
    address = f"{name}@example.org"
    world.post(name, "/account/delete/", email=getattr(world, name).email)
    setattr(world, name, create_verified_user(address, PASSWORD))
    del world.clients[name]


@pytest.mark.parametrize("organizer", ["outsider@example.org", None])
def test_publishing_never_fills_someone_elses_draft(db, built, organizer):
    world = World(built, draft=True)
    with pytest.raises(Refused, match="someone else's"):
        publish_folder(built.path, slug="sim", organizer=organizer)
    assert world.challenge.builds.count() == 1
    assert publish_folder(built.path, slug="sim", organizer=world.organizer.email).published
    with pytest.raises(Refused, match="someone else's"):
        publish_folder(built.path, slug="sim", organizer="outsider@example.org")


def test_a_removed_guest_is_out_and_has_no_spare_invitation(world):
    world.post("organizer", "publish/", visibility="invitation")
    join(world, "outsider", "guest")
    world.invitation("outsider", "curator")
    world.post("organizer", f"people/{world.outsider.seats.get().pk}/remove/")
    world.get("outsider", "", 404)
    assert world.get("outsider", "/account/invitations/")["count"] == 0


def test_a_removed_organizer_leaves_no_invitation_behind_and_never_competes(world):
    join(world, "outsider", "organizer")
    world.post("outsider", "invitations/", email="my-other-address@example.org", role="organizer")
    for _ in ("as an organizer", "as a guest"):
        world.post("organizer", f"people/{world.outsider.seats.get().pk}/remove/")
    assert not world.challenge.invitations.exists()
    assert "private data" in found(world, "outsider", 409)["detail"]


@pytest.mark.parametrize("role", ["organizer", "curator"])
def test_a_new_account_with_an_insiders_address_cannot_compete(world, role):
    join(world, "outsider", role)
    sign_up_anew(world, "outsider")
    assert "private data" in found(world, "outsider", 409)["detail"]
    assert "private data" in join(world, "outsider", "member", world.team, 409)["detail"]


def test_an_address_that_was_added_later_counts_too(world):
    world.curator.emailaddress_set.create(email="second@example.org", verified=True)
    world.post("curator", "/account/delete/", email=world.curator.email)
    world.second = create_verified_user("second@example.org", PASSWORD)
    assert "private data" in found(world, "second", 409)["detail"]


def test_a_new_account_brings_no_new_quota(world):
    world.submit("rival", b"x")
    sign_up_anew(world, "rival")
    assert "not found one" in found(world, "rival", 409)["detail"]
    assert "You compete" in join(world, "rival", "curator", status=409)["detail"]


def test_leaving_does_not_clear_a_disqualification_but_reinstating_does(world):
    world.post("organizer", f"teams/{world.rivals.pk}/disqualify/", reason="Looked the genes up")
    sign_up_anew(world, "rival")
    assert "disqualified" in found(world, "rival", 409)["detail"]
    assert "disqualified" in join(world, "rival", "member", world.team, 409)["detail"]
    assert world.get("anonymous", "teams/")["results"][1]["disqualified_for"] == "Looked the genes up"
    world.post("organizer", f"teams/{world.rivals.pk}/reinstate/")
    found(world, "rival")
