from typing import Any

from django.db import migrations


def mark(apps: Any, schema_editor: Any) -> None:
    """Teams were told of these when they were revealed."""
    apps.get_model("challenges", "TruthSet").objects.exclude(revealed_at=None).update(announced=True)


class Migration(migrations.Migration):
    dependencies = [("challenges", "0002_deletion")]
    operations = [migrations.RunPython(mark)]
