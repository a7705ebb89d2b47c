"""Load Django, and bring the database up to date."""

import os

lazy import django
lazy from django.core.management import call_command
lazy from django.db import connection

lazy from challenge.submissions.scoring import rescore_outdated


def load_django() -> None:
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "challenge.settings")
    django.setup()


def prepare_site() -> None:
    load_django()
    call_command("migrate", verbosity=0)
    call_command("createcachetable", verbosity=0)
    if connection.vendor == "postgresql":
        # Each API request updates its rate limit here, and must not wait for a disk that uploads keep busy.
        with connection.cursor() as cursor:
            cursor.execute("ALTER TABLE cache SET UNLOGGED")
    rescore_outdated()
