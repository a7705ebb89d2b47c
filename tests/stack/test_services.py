"""What the fault drill needs of its own tools."""

import sys

import pytest

from tests.stack.services import Process, free_port, listening

pytestmark = pytest.mark.stack
# The system frees a process's memory before it closes its sockets.
SLOW_TO_DIE = """
import os, signal, socket, sys
if not os.fork():
    memory, server = b"x" * (300 << 20), socket.create_server(("127.0.0.1", int(sys.argv[1])))
signal.pause()
"""


def test_a_killed_server_cannot_pass_for_the_next_one(tmp_path):
    port = free_port()
    Process([sys.executable, "-c", SLOW_TO_DIE, port], tmp_path / "log", lambda: listening(port)).kill()
    assert not listening(port)
