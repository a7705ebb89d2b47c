"""Bring the database up to date."""

lazy from django.core.management import call_command
lazy from django.db import connection

from challenge.startup import load_django
lazy from challenge.results.scoring import rescore_outdated


def prepare_site() -> None:
    load_django()
    call_command("migrate", verbosity=0)
    call_command("createcachetable", verbosity=0)
    if connection.vendor == "postgresql":
        # Each API request updates its rate limit here, and must not wait for a disk that uploads keep busy.
        with connection.cursor() as cursor:
            cursor.execute("ALTER TABLE cache SET UNLOGGED")
    rescore_outdated()
