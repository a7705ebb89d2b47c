import logging
import time

from django.http import HttpRequest, HttpResponseBase

from challenge.web.unreadable import Handler

logger = logging.getLogger(__name__)


def log_requests(get_response: Handler) -> Handler:
    def handle(request: HttpRequest) -> HttpResponseBase:
        start, response = time.perf_counter(), get_response(request)
        # The route and not the path, which may hold a one-time key.
        route = request.resolver_match.route if request.resolver_match else None
        milliseconds = round(1000 * (time.perf_counter() - start))
        logger.info(
            "request",
            extra={"method": request.method, "route": route, "status": response.status_code, "ms": milliseconds},
        )
        return response

    return handle
