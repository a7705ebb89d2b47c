from importlib import import_module

from django.apps import AppConfig


class ResultsConfig(AppConfig):
    name = "challenge.results"

    def ready(self) -> None:
        # It and the modules that it imports connect their own receivers.
        import_module("challenge.results.boards")
