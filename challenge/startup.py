"""Load Django."""

import os

lazy import django


def load_django() -> None:
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "challenge.settings")
    django.setup()
