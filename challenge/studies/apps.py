from importlib import import_module

from django.apps import AppConfig


class StudiesConfig(AppConfig):
    name = "challenge.studies"

    def ready(self) -> None:
        # It connects its own receivers.
        import_module("challenge.studies.upkeep")
