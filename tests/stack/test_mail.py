"""Delivery to a real SMTP server."""

import re
import ssl
from contextlib import contextmanager
from email import message_from_bytes, policy
from urllib.parse import quote

import pytest
import trustme
from aiosmtpd.controller import Controller
from aiosmtpd.smtp import AuthResult

from tests.stack.forms import FormUser
from tests.stack.services import free_port, wait_for
from tests.stack.site import Site

pytestmark = pytest.mark.stack
USER, PASSWORD = "arena@example.org", "a/b#c@d"


class Inbox(list):
    def __init__(self):
        self.logins = []

    def authenticate(self, server, session, envelope, mechanism, given):
        self.logins.append((given.login.decode(), given.password.decode()))
        return AuthResult(success=self.logins[-1] == (USER, PASSWORD), handled=False)

    async def handle_DATA(self, server, session, envelope):  # noqa: N802
        self.append(message_from_bytes(envelope.content, policy=policy.default))
        return "250 OK"


@pytest.fixture
def authority(tmp_path):
    authority = trustme.CA()
    authority.cert_pem.write_to_path(tmp_path / "authority.pem")
    return authority


@contextmanager
def mail_server(port, scheme, authority):
    inbox, tls = Inbox(), ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    authority.issue_cert("127.0.0.1").configure_cert(tls)
    options = {
        "smtp+tls": {"tls_context": tls, "require_starttls": True, "auth_required": True},
        # aiosmtpd counts only STARTTLS as TLS.
        "smtp+ssl": {"ssl_context": tls, "auth_require_tls": False},
        "smtp": {},
    }[scheme]
    server = Controller(inbox, "127.0.0.1", port, ready_timeout=30, authenticator=inbox.authenticate, **options)
    server.start()
    try:
        yield inbox
    finally:
        server.stop()


def mailing_site(folder, url):
    settings = {"SSL_CERT_FILE": str(folder / "authority.pem"), "FUNCARENA_FROM_EMAIL": "site@example.org"}
    return Site(folder, EMAIL_URL=url, **settings)


def assert_confirms(user, message):
    assert (message["From"], message["To"]) == ("site@example.org", "new@example.org")
    user.send(re.search(r"http://\S+confirm-email\S+", message.get_content())[0])
    assert user.signed_in_as() == "new@example.org"


@pytest.mark.parametrize(
    ("scheme", "login"),
    [("smtp+tls", f"{USER}:{PASSWORD}@"), ("smtp+ssl", f"{quote(USER)}:{quote(PASSWORD, safe='')}@"), ("smtp", "")],
)
def test_a_link_is_delivered(tmp_path, authority, scheme, login):
    port = free_port()
    with (
        mail_server(port, scheme, authority) as inbox,
        mailing_site(tmp_path, f"{scheme}://{login}127.0.0.1:{port}") as site,
    ):
        site.serve()
        (user := FormUser(site)).sign_up("new@example.org")
        assert_confirms(user, wait_for(lambda: inbox, "the message", 30)[0])
        assert inbox.logins == ([(USER, PASSWORD)] if login else [])


def test_an_untrusted_server_gets_no_password_and_a_job_delivers_later(tmp_path, authority):
    port = free_port()
    with mailing_site(tmp_path, f"smtp+tls://{USER}:{PASSWORD}@127.0.0.1:{port}") as site:
        site.serve()
        with mail_server(port, "smtp+tls", trustme.CA()) as untrusted:
            (user := FormUser(site)).sign_up("new@example.org")
            wait_for(lambda: "CERTIFICATE_VERIFY_FAILED" in site.web.log.read_text(), "the refusal", 30)
        assert (untrusted, untrusted.logins) == ([], [])
        with mail_server(port, "smtp+tls", authority) as inbox:
            assert_confirms(user, wait_for(lambda: inbox, "another attempt")[0])
        assert PASSWORD not in site.web.log.read_text()
