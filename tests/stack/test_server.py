"""How the web server ends a connection whose request it did not read to the end."""

import socket
import time

import httpx
import pytest

from tests.stack.site import Site

pytestmark = [pytest.mark.stack, pytest.mark.xdist_group("server")]
PATH = "/api/v1/challenges/sim/files/entry"


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    with Site(tmp_path_factory.mktemp("server")) as site:
        site.serve()
        yield site


@pytest.mark.parametrize("size", [65_535, 65_536, 20 << 20])
@pytest.mark.parametrize("body", ["sized", "chunked"])
def test_a_client_that_keeps_its_connections_gets_every_refusal(site, size, body):
    content = bytes(size)
    with httpx.Client(base_url=site.url, timeout=10) as client:
        for _ in range(20):
            assert client.put(PATH, content=content if body == "sized" else iter([content])).status_code == 401


def test_a_refused_sender_is_heard_out_but_not_for_ever(site):
    with socket.create_connection(("127.0.0.1", site.port), timeout=20) as connection:
        connection.sendall(f"PUT {PATH} HTTP/1.1\r\nHost: 127.0.0.1\r\nContent-Length: {1 << 30}\r\n\r\n".encode())
        connection.sendall(bytes(20 << 20))
        assert b" 401 " in connection.recv(100)

        def trickle():
            for _ in range(150):
                connection.sendall(b"x")
                time.sleep(0.1)

        with pytest.raises(ConnectionError):
            trickle()
