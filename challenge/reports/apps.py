from typing import Any

from django.apps import AppConfig

from challenge.results.signals import boards_refreshed


class ReportsConfig(AppConfig):
    name = "challenge.reports"

    def ready(self) -> None:
        boards_refreshed.connect(_keep_current)


def _keep_current(challenge: Any, **signal: Any) -> None:
    from challenge.reports.making import keep_current

    keep_current(challenge)
