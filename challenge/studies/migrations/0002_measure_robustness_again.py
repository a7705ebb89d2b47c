from functools import partial
from typing import Any

from django.core.files.storage import default_storage
from django.db import migrations, transaction


def measure_again(apps: Any, schema_editor: Any) -> None:
    """Pairs are now stored as arrays, and boards ranked by Fmax or Smin are no longer measured by wins."""
    measured = apps.get_model("studies", "Robustness").objects.all()
    for challenge in set(measured.values_list("board__round__challenge", flat=True)):
        apps.get_model("jobs", "Job").objects.create(
            kind="challenge.studies.robustness.measure_robustness",
            argument=challenge,
            label="Measure the leaderboards' robustness",
            scope=f"challenge {challenge}",
            queue="general",
        )
    for tables in measured.values_list("tables", flat=True):
        for stored_name in tables.values():
            transaction.on_commit(partial(default_storage.delete, stored_name))
    measured.delete()


class Migration(migrations.Migration):
    dependencies = [("studies", "0001_initial"), ("jobs", "0002_pulse")]
    operations = [migrations.RunPython(measure_again, measure_again)]
