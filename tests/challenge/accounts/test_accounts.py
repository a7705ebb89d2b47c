import re

import pytest
from allauth.account.models import EmailAddress
from allauth.mfa.totp.internal import auth as totp
from django.core import mail
from django.core.cache import cache
from django.core.mail.backends import locmem
from django.test import Client
from rest_framework.throttling import UserRateThrottle

from challenge.accounts.models import User
from challenge.accounts.services import setup_link
from challenge.jobs.models import Job
from tests.challenge.world import PASSWORD, run_jobs


@pytest.fixture
def visitor(db):
    return Client(SERVER_NAME="localhost")


def link_in_last_mail():
    return re.search(r"http://\S+/accounts/\S+", mail.outbox[-1].body)[0]


def signed_in(client):
    return client.get("/api/v1/account/").status_code == 200


def test_signing_up_first_grants_nothing_and_needs_a_verified_address(visitor):
    visitor.post("/accounts/signup/", {"email": "first@example.org", "password1": PASSWORD})
    assert not signed_in(visitor)
    visitor.post(link_in_last_mail())
    expected = {"email": "first@example.org", "is_administrator": False, "may_organize": False}
    assert visitor.get("/api/v1/account/").json() == expected
    assert visitor.get("/challenges/new/").status_code == 403


def test_the_setup_link_works_once_even_if_a_stranger_took_the_address(visitor):
    Client(SERVER_NAME="localhost").post(
        "/accounts/signup/", {"email": "admin@example.org", "password1": "a stranger's words"}
    )
    link = setup_link()
    visitor.post(link, {"email": "admin@example.org", "password": PASSWORD})
    assert visitor.get("/api/v1/account/").json()["is_administrator"]
    assert User.objects.get().check_password(PASSWORD)
    assert (visitor.get(link).status_code, setup_link()) == (404, None)


def test_the_administrator_says_who_may_organize(world):
    world.post("administrator", "/organizers/", email="outsider@example.org")
    world.post("outsider", "/challenges/", 201, title="Mine", slug="mine")
    assert "taken" in world.post("outsider", "/challenges/", 409, title="Mine", slug="mine")["detail"]
    world.post("administrator", "/organizers/", email="outsider@example.org", allowed=False)
    world.post("outsider", "/challenges/", 403, title="More", slug="more")


def test_a_forgotten_password_is_reset_by_mail(world, visitor):
    assert world.token
    visitor.post("/accounts/password/reset/", {"email": "captain@example.org"})
    form = visitor.get(link_in_last_mail())["Location"]
    visitor.post(form, {"password1": "some other words", "password2": "some other words"})
    visitor.post("/accounts/login/", {"login": "captain@example.org", "password": "some other words"})
    assert signed_in(visitor)
    assert not world.captain.auth_token_set.exists()


@pytest.mark.parametrize("path", ["signup", "password/reset"])
def test_a_strangers_claim_on_an_address_does_not_lead_its_owner_into_their_account(world, visitor, path):
    EmailAddress.objects.create(user=world.rival, email="owner@example.org")
    visitor.post(f"/accounts/{path}/", {"email": "Owner@example.org", "password1": PASSWORD})
    assert "/reset/key/" not in mail.outbox[-1].body
    assert ("/confirm-email/" in mail.outbox[-1].body) == (path == "signup")


def test_an_unfinished_sign_up_does_not_keep_an_address_from_its_owner(world, visitor):
    visitor.post("/accounts/signup/", {"email": "new@example.org", "password1": PASSWORD})
    owner = world.client("captain")
    owner.post("/accounts/reauthenticate/", {"password": PASSWORD})
    cache.clear()
    owner.post("/accounts/email/", {"email": "new@example.org", "action_add": ""})
    owner.post(link_in_last_mail())
    owner.post("/accounts/email/", {"email": "new@example.org", "action_primary": ""})
    assert User.objects.get(email="new@example.org") == world.captain


def test_a_sign_up_while_the_mail_server_is_down_gets_its_link_later(visitor, monkeypatch):
    def refuse(backend, messages):
        raise ConnectionRefusedError

    with monkeypatch.context() as outage:
        outage.setattr(locmem.EmailBackend, "send_messages", refuse)
        visitor.post("/accounts/signup/", {"email": "first@example.org", "password1": PASSWORD})
    run_jobs()
    visitor.post(link_in_last_mail())
    assert signed_in(visitor)


def test_what_no_database_could_store_is_refused(world):
    world.post("captain", "team/invitations/", 400, email=f"{'a' * 60}@{('b' * 60 + '.') * 4}org")
    world.post("captain", "team/rename/", 400, name="a\ud800")
    client = world.client("captain")
    assert client.get("/challenges/sim/terms/a%00/").status_code == 400
    assert client.get("/challenges/sim/terms/?search=%00").status_code == 400
    assert client.get("/api/v1/account/", headers={"Authorization": "Token \xff"}).status_code == 400


def test_with_two_factors_the_password_alone_is_not_enough(world, visitor):
    secret = totp.generate_totp_secret()
    totp.TOTP.activate(world.captain, secret)
    second_step = visitor.post("/accounts/login/", {"login": "captain@example.org", "password": PASSWORD})["Location"]
    assert not signed_in(visitor)
    code = totp.format_hotp_value(totp.hotp_value(secret, next(totp.yield_hotp_counters_from_time())))
    visitor.post(second_step, {"code": code})
    assert signed_in(visitor)


def test_a_token_is_named_lasts_and_can_be_revoked(world):
    made = world.post("captain", "/account/tokens/", 201, name="cluster")
    script = Client(SERVER_NAME="localhost", headers={"Authorization": f"Token {made['secret']}"})
    assert [token["name"] for token in script.get("/api/v1/account/tokens/").json()["results"]] == ["cluster"]
    assert world.captain.auth_token_set.get().expiry is None
    world.post("captain", f"/account/tokens/{made['id']}/revoke/")
    assert not signed_in(script)


@pytest.mark.parametrize("path", ["email/", "password/change/", "2fa/", "3rdparty/", "logout/"])
def test_account_pages_wear_the_site_layout(world, path):
    assert b'class="masthead"' in world.client("captain").get(f"/accounts/{path}").content


def test_deleting_accounts_leaves_the_leaderboard_as_it_is(entered):
    entered.close()
    before = entered.board()
    entered.post("captain", "/account/delete/", 400, email="rival@example.org")
    entered.post("organizer", "/account/delete/", 409, email="organizer@example.org")
    for role in ("captain", "rival"):
        entered.post(role, "/account/delete/", email=f"{role}@example.org")
        assert not signed_in(entered.client(role))
    entered.post("organizer", "rescore/")
    entered.run_jobs()
    assert entered.board() == before
    assert [seat["role"] for seat in entered.get("teammate", "team/")["members"]] == ["captain"]
    assert not any("rival@" in str(job.argument) for job in Job.objects.all())


def test_guessing_passwords_and_mass_sign_ups_are_throttled(world, visitor):
    for _ in range(10):
        visitor.post("/accounts/login/", {"login": "captain@example.org", "password": "a guess"})
    visitor.post("/accounts/login/", {"login": "captain@example.org", "password": PASSWORD})
    assert not signed_in(visitor)
    attempts = [visitor.post("/accounts/signup/", {"email": "not an address"}).status_code for _ in range(21)]
    assert attempts == [200] * 20 + [429]


def test_the_api_is_throttled(visitor, monkeypatch):
    monkeypatch.setattr(UserRateThrottle, "THROTTLE_RATES", {"user": "2/minute"})
    forged = ({"X-Forwarded-For": f"127.0.0.{number}"} for number in range(3))
    assert [visitor.get("/api/v1/challenges/", headers=headers).status_code for headers in forged] == [200, 200, 429]
