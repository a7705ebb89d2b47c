from importlib import import_module

from django.apps import AppConfig


class ReportsConfig(AppConfig):
    name = "challenge.reports"

    def ready(self) -> None:
        # It connects its own receivers.
        import_module("challenge.reports.jobs")
