"""The web server process: gunicorn, with threads."""

import gc
import signal
import socket
import sys
from contextlib import suppress
from typing import Any

from django.conf import settings
from django.core.wsgi import get_wsgi_application
from django.template.loader import get_template
from django.urls import get_resolver
from gunicorn.app.base import BaseApplication
from gunicorn.util import close_graceful
from gunicorn.workers.gthread import ThreadWorker

from challenge.processes import end_with_parent


class Worker(ThreadWorker):  # type: ignore[misc]
    def handle(self, connection: Any) -> Any:
        # A closing connection waits up to 2 s for its peer. Left to gunicorn, the thread that hands out
        # all requests does that, so each stalled upload would freeze the site as it timed out.
        if (reusable := super().handle(connection)) is False:
            with suppress(OSError):
                close_graceful(connection.sock.dup())
                connection.sock.shutdown(socket.SHUT_RD)
        return reusable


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
