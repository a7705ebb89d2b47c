"""The web server process: gunicorn, with threads."""

import gc
import signal
import sys
from typing import Any

from django.conf import settings
from django.core.wsgi import get_wsgi_application
from django.urls import get_resolver
from gunicorn.app.base import BaseApplication

from challenge.processes import end_with_parent


class Server(BaseApplication):  # type: ignore[misc]
    def load_config(self) -> None:
        options = {
            "bind": sys.argv[1],
            "workers": settings.WEB_PROCESSES,
            "threads": settings.PAGE_THREADS + settings.UPLOAD_THREADS,
            "worker_class": "gthread",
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
        # Import every view now, so that no visitor waits for it.
        get_resolver().reverse_dict  # noqa: B018
        # Otherwise, every few hundred requests, one waits while the collector rescans all that was imported.
        gc.freeze()
        return application


if __name__ == "__main__":
    end_with_parent(signal.SIGTERM)
    Server().run()
