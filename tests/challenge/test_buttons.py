"""No page offers what would be refused whatever is entered."""

import re

import pytest
from django.urls import resolve

from challenge.urls import ACTIONS
from tests.challenge.world import World

ACTION_NAMES = {action.url_name for action in ACTIONS}
PAGES = ("challenge", "console", "console-people", "workspace", "studies", "report")


def offered(world, role):
    pages = [world.client(role).get(url).text for url in (*map(world.url, PAGES), "/account/")]
    links = {link for page in pages for link in re.findall(r'(?:href|action)="(/[^"?#]*/)"', page)}
    return {resolve(link).url_name: link for link in sorted(links) if resolve(link).url_name in ACTION_NAMES}


def check(world, role, present, absent):
    found = offered(world, role)
    assert set(present.split()) <= set(found)
    assert not set(absent.split()) & set(found)
    for link in found.values():
        response = world.client(role).get(link)
        assert (response.status_code, 'id="obstacle"' in response.text) == (200, False), link


def test_a_draft(db, built):
    world = World(built, draft=True)
    check(world, "organizer", "publish delete-draft delete-round delete-snapshot", "start-study delete-account")
    world.challenge.builds.create()
    check(world, "organizer", "add-round", "publish build-from-form add-snapshot delete-snapshot")


def test_from_an_open_round_to_the_reveal(entered):
    entered.post("teammate", "team/leave/")
    check(entered, "outsider", "create-team delete-account", "")
    for barred in ("teammate", "curator"):
        check(entered, barred, "", "create-team")
    entered.invitation("rival", "member", entered.team)
    check(entered, "rival", "leave-team decline-invitation", "accept-invitation")
    entered.client("teammate").post(
        f"/account/invitations/{entered.invitation('teammate', 'member', entered.team).pk}/accept/"
    )
    check(entered, "captain", "rename-team", "leave-team")
    check(entered, "organizer", "add-round close-round", "delete-round delete-draft")
    entered.close()
    check(entered, "outsider", "", "create-team")
    entered.reveal_set()
    check(entered, "organizer", "reveal-challenge", "add-round delete-snapshot")


@pytest.mark.parametrize(("role", "removable"), [("organizer", False), ("curator", True)])
def test_the_only_organizer_has_no_remove(world, role, removable):
    link = world.url("remove-organizer", getattr(world, role).seats.get().pk)
    assert (link in world.page("organizer", "console-people")) == removable
    assert ("needs an organizer" in world.client("organizer").get(link).text) != removable
