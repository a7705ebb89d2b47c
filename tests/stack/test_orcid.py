"""Sign in with a stand-in for ORCID, which answers as each test tells it to."""

import json
import threading
import time
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple
from urllib.parse import parse_qsl, urlencode, urlsplit

import pytest

from tests.stack.forms import FormUser
from tests.stack.services import free_port
from tests.stack.site import Site

pytestmark = [pytest.mark.stack, pytest.mark.xdist_group("orcid")]
CLIENT = {"ORCID_CLIENT_ID": "APP-TEST", "ORCID_CLIENT_SECRET": "not real"}
ID = "0000-0002-1825-0097"
TOKEN = {"access_token": "a token", "token_type": "bearer", "expires_in": 631138518, "orcid": ID}
FAILED = "Sign-in with ORCID did not work"


class Reply(NamedTuple):
    body: object
    status: int = 200
    content_type: str | None = "application/json"
    delay: float = 0


def record(orcid=ID, email=None, **more):
    return {"orcid-identifier": {"path": orcid}, "person": {"emails": {"email": [{"email": email}]}}, **more}


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        if not self.path.startswith("/authorize"):
            return self.answer(self.server.record)
        asked = self.server.asked = dict(parse_qsl(urlsplit(self.path).query))
        self.send_response(302)
        query = urlencode({"state": asked["state"]} | self.server.consent)
        self.send_header("Location", f"{asked['redirect_uri']}?{query}")
        return self.end_headers()

    def do_POST(self):
        self.server.posted = dict(parse_qsl(self.rfile.read(int(self.headers["Content-Length"])).decode()))
        self.answer(self.server.token)

    def answer(self, reply):
        time.sleep(reply.delay)
        if reply.body is None:
            return
        self.send_response(reply.status)
        if reply.content_type:
            self.send_header("Content-Type", reply.content_type)
        self.end_headers()
        self.wfile.write(reply.body if isinstance(reply.body, bytes) else json.dumps(reply.body).encode())


@pytest.fixture(scope="module")
def site(tmp_path_factory, postgres):
    settings = {
        "DJANGO_SETTINGS_MODULE": "tests.stack.orcid_settings",
        "ORCID_STAND_IN": f"http://127.0.0.1:{free_port()}",
        "DATABASE_URL": postgres.new_database(),
    }
    with Site(tmp_path_factory.mktemp("orcid"), **CLIENT, **settings) as site:
        site.serve()
        yield site


@contextmanager
def stand_in(site, **replies):
    with ThreadingHTTPServer(("127.0.0.1", urlsplit(site.env["ORCID_STAND_IN"]).port), Handler) as server:
        vars(server).update({"consent": {"code": "a code"}, "token": Reply(TOKEN), "record": Reply(record())} | replies)
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        try:
            yield server
        finally:
            server.shutdown()


def consent(user):
    """Go to the stand-in, and return the address that it sends the user back to."""
    user.http.follow_redirects = False
    away = user.send("/accounts/orcid/login/").headers["Location"]
    assert away.startswith(user.site.env["ORCID_STAND_IN"])
    back = user.http.get(away).headers["Location"]
    user.http.follow_redirects = True
    return back


def sign_in(site):
    user = FormUser(site)
    return user, user.http.get(consent(user))


def assert_failed_clearly(user, page):
    assert (page.status_code, FAILED in page.text, user.signed_in_as()) == (401, True, None)


def test_a_newcomer_confirms_an_address_and_from_then_on_signs_in_at_once(site):
    assert "/accounts/orcid/login/" in FormUser(site).http.get("/accounts/login/").text
    with stand_in(site) as orcid:
        user, page = sign_in(site)
        assert orcid.asked["redirect_uri"] == f"{site.url}/accounts/orcid/login/callback/"
        assert (orcid.posted["code"], orcid.posted["client_secret"]) == ("a code", "not real")
        user.send(page.url, email="josiah@example.org").raise_for_status()
        assert user.signed_in_as() is None
        user.confirm_printed_link("josiah@example.org")
        assert sign_in(site)[0].signed_in_as() == "josiah@example.org"


def test_a_public_address_is_confirmed_too_and_the_rest_of_the_record_does_not_matter(site):
    other = "0000-0001-5109-3700"
    odd = record(other, "laure@example.org", biography="\0", works=float("nan"))
    with stand_in(site, token=Reply(TOKEN | {"orcid": other}), record=Reply(odd)):
        user, page = sign_in(site)
    assert (page.status_code, user.signed_in_as()) == (200, None)
    user.confirm_printed_link("laure@example.org")
    assert user.signed_in_as() == "laure@example.org"
    assert other in user.http.get("/accounts/3rdparty/").text


def test_denied_consent(site):
    with stand_in(site, consent={"error": "access_denied"}):
        user, page = sign_in(site)
    assert (page.status_code, "Cancelled" in page.text, user.signed_in_as()) == (200, True, None)


FAULTS = {
    "an error instead of a code": {"consent": {"error": "server_error"}},
    "another sign-in's state": {"consent": {"code": "a code", "state": "stale"}},
    "token: 500": {"token": Reply(b"<h1>Down</h1>", 500, "text/html")},
    "token: a wrong secret": {"token": Reply({"error": "invalid_client"}, 401)},
    "token: hangs up": {"token": Reply(None)},
    "token: too slow": {"token": Reply(None, delay=2.5)},
    "token: garbage": {"token": Reply(b"\xff{garbage")},
    "token: no content type": {"token": Reply(b"garbage", content_type=None)},
    "token: a number": {"token": Reply(7)},
    "token: a list": {"token": Reply(["access_token"])},
    "token: no iD": {"token": Reply({"access_token": "a token"})},
    "token: a lifetime in words": {"token": Reply(TOKEN | {"expires_in": "long"})},
    "token: an endless lifetime": {"token": Reply(TOKEN | {"expires_in": 10**30})},
    "record: 500": {"record": Reply(b"<h1>Down</h1>", 500, "text/html")},
    "record: locked": {"record": Reply({"response-code": 409, "error-code": 9018}, 409)},
    "record: hangs up": {"record": Reply(None)},
    "record: garbage": {"record": Reply(b"\xff{garbage")},
    "record: a list": {"record": Reply([])},
    "record: a number for an iD": {"record": Reply(record(7))},
    "record: an overlong iD": {"record": Reply(record("0" * 500))},
    "record: someone else's": {"record": Reply(record("0000-0003-1415-9269"))},
    "record: a number for an address": {"record": Reply(record(email=7))},
    "both: NUL in the iD": {"token": Reply(TOKEN | {"orcid": "0\0"}), "record": Reply(record("0\0"))},
}


@pytest.mark.parametrize("fault", FAULTS)
def test_a_fault_at_orcid_gets_a_clear_page(site, fault):
    with stand_in(site, **FAULTS[fault]):
        assert_failed_clearly(*sign_in(site))


def test_orcid_out_of_reach_is_told_to_the_visitor_and_the_log(site):
    with stand_in(site):
        back = consent(user := FormUser(site))
    assert_failed_clearly(user, user.http.get(back))
    assert "Connection refused" in site.web.log.read_text()
