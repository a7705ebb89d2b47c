from typing import Any

from django.db import migrations
from django.utils import timezone


def start_their_days_now(apps: Any, schema_editor: Any) -> None:
    """So that the upgrade itself drops no refused file."""
    apps.get_model("uploads", "Upload").objects.filter(submission__state="refused").update(touched_at=timezone.now())


class Migration(migrations.Migration):
    dependencies = [("submissions", "0003_late_declarations"), ("uploads", "0003_description_and_dropped")]
    operations = [migrations.RunPython(start_their_days_now)]
