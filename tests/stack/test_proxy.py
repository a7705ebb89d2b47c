"""The site behind the documented nginx, with TLS."""

import time

import httpx
import pytest

from tests.stack.proxy import put_behind_nginx
from tests.stack.services import wait_for
from tests.stack.site import Site

pytestmark = [pytest.mark.stack, pytest.mark.xdist_group("s3")]


@pytest.fixture(scope="module")
def team(tmp_path_factory, postgres, object_store, built):
    settings = object_store.new_bucket() | {"DATABASE_URL": postgres.new_database()}
    with Site(tmp_path_factory.mktemp("proxied"), **settings) as site:
        put_behind_nginx(site)
        _, team = site.people("organizer", "first")
        site.publish(built.path)
        site.serve()
        team.found_team()
        yield team


@pytest.mark.parametrize("body", ["sized", "chunked"])
def test_a_body_is_not_buffered_so_a_broken_upload_resumes(team, entry_file, body):
    content, sent = entry_file.read_bytes(), 1_500_000
    upload = team.begin_upload(len(content))
    assert upload.startswith(team.site.url)

    def breaking_off():
        yield content[:sent]
        # nginx drops what it has not yet passed on when the client goes.
        time.sleep(1)
        raise InterruptedError

    with pytest.raises(InterruptedError):
        team.patch(upload, 0, breaking_off(), {"Content-Length": str(len(content))} if body == "sized" else {})
    # A proxy that waited for the whole body would have passed none of it on.
    offset = wait_for(lambda: team.offset(upload), "the site to keep the first part", 20)
    assert sent / 2 < offset <= sent < len(content)
    number = team.patch(upload, offset, content[offset:]).raise_for_status().headers["Submission-Id"]
    assert team.receipt(number)["state"] == "scored"
    assert team.download(f"sim/submissions/{number}/file") == content
    assert not list(team.site.folder.glob("home/files/*"))


def test_a_large_upload_that_is_refused_unread_gets_the_reason(team):
    content, expired = bytes(20 << 20), {"Authorization": "Token expired"}
    assert {team.http.put("sim/files/entry", content=content, headers=expired).status_code for _ in range(60)} == {401}


def test_plain_http_leads_to_https(team):
    reply = httpx.get(f"http://127.0.0.1:{team.site.plain_port}/help/?a=b")
    assert (reply.status_code, reply.headers["Location"]) == (301, "https://127.0.0.1/help/?a=b")


def test_a_client_cannot_forge_its_address(tmp_path):
    with Site(tmp_path, FUNCARENA_API_RATE="2/hour") as site:
        put_behind_nginx(site)
        site.serve()

        def ask(real, claimed):
            with httpx.Client(transport=httpx.HTTPTransport(verify=site.trust, local_address=real)) as client:
                return client.get(f"{site.url}/api/v1/challenges/", headers={"X-Forwarded-For": claimed}).status_code

        assert [ask("127.0.0.2", f"127.0.0.{last}") for last in (3, 3, 4)] == [200, 200, 429]
        assert ask("127.0.0.3", "127.0.0.2") == 200
