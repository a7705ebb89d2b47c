"""The web server process: gunicorn, with threads."""

import gc
import signal
import socket
import sys
import time
from contextlib import suppress
from typing import Any

from django.conf import settings
from django.core.wsgi import get_wsgi_application
from django.template.loader import get_template
from django.urls import get_resolver
from gunicorn.app.base import BaseApplication
from gunicorn.http.body import ChunkedReader
from gunicorn.workers.gthread import ThreadWorker

from challenge.processes import end_with_parent

# gunicorn discards an unread body below this size. With a larger one it drops a connection that it promised to keep.
DISCARDED_BYTES = 1 << 16
LINGER_SECONDS = 5
SILENCE_SECONDS = 2


class Worker(ThreadWorker):  # type: ignore[misc]
    def handle_request(self, request: Any, connection: Any) -> Any:
        body = request.body.reader
        if isinstance(body, ChunkedReader) or getattr(body, "length", 0) >= DISCARDED_BYTES:
            request.force_close()
        return super().handle_request(request, connection)

    def handle(self, connection: Any) -> Any:
        # A closing connection waits for its peer. Left to gunicorn, the thread that hands out all
        # requests does that, so each stalled upload would freeze the site as it timed out.
        if (reusable := super().handle(connection)) is False:
            _close_after_peer(connection.sock)
            # gunicorn still wants a socket to close.
            connection.sock = socket.socket()
        return reusable


def _close_after_peer(peer: socket.socket) -> None:
    """Closing while a refused body still arrives resets the connection, and nginx then answers 502 in our place."""
    end = time.monotonic() + LINGER_SECONDS
    with suppress(OSError), peer:
        peer.shutdown(socket.SHUT_WR)
        peer.settimeout(SILENCE_SECONDS)
        while time.monotonic() < end and peer.recv(1 << 18):
            pass


class Server(BaseApplication):  # type: ignore[misc]
    def load_config(self) -> None:
        options = {
            "bind": sys.argv[1],
            "workers": settings.WEB_PROCESSES,
            "threads": settings.PAGE_THREADS + settings.UPLOAD_THREADS,
            "worker_class": Worker,
            "preload_app": True,
            # Longer than clients and proxies keep an idle connection, so none is closed under a request.
            "keepalive": 75,
            "graceful_timeout": 5,
            "loglevel": "warning",
            "control_socket_disable": True,
        }
        for name, value in options.items():
            self.cfg.set(name, value)

    def load(self) -> Any:
        application = get_wsgi_application()
        # Import every view and compile every page now, so that no visitor waits for it.
        get_resolver().reverse_dict  # noqa: B018
        for page in (templates := settings.ROOT / "templates").rglob("*.html"):
            get_template(page.relative_to(templates).as_posix())
        # Otherwise, every few hundred requests, one waits while the collector rescans all that was imported.
        gc.freeze()
        return application


if __name__ == "__main__":
    end_with_parent(signal.SIGTERM)
    Server().run()
