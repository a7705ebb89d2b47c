from importlib import import_module

from django.apps import AppConfig


class RobustnessConfig(AppConfig):
    name = "challenge.robustness"

    def ready(self) -> None:
        # It connects its own receivers.
        import_module("challenge.robustness.measuring")
