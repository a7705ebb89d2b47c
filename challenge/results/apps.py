from importlib import import_module

from django.apps import AppConfig


class ResultsConfig(AppConfig):
    name = "challenge.results"

    def ready(self) -> None:
        # It connects its own receivers.
        import_module("challenge.results.boards")
