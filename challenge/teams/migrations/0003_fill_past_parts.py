from typing import Any

from django.db import migrations
from django.db.models import Q


def fill(apps: Any, schema_editor: Any) -> None:
    past = apps.get_model("teams", "PastPart").objects
    for seat in apps.get_model("teams", "Seat").objects.filter(
        Q(saw_private_data=True) | Q(left_with_submissions=True)
    ):
        part = {"saw_private_data": seat.saw_private_data, "left_submissions": seat.left_with_submissions}
        past.create(challenge_id=seat.challenge_id, user=seat.user, email=seat.user.email.lower(), **part)
    # Only the audit log still knows of the organizers and curators who have deleted their accounts.
    invited = Q(action="accepted an invitation", detail__regex=r"^\S+ as (organizer|curator)$")
    events = apps.get_model("audit", "Event").objects.filter(invited | Q(action="created the challenge"))
    for challenge, email in set(events.exclude(actor="site").values_list("challenge", "actor")):
        past.get_or_create(challenge_id=challenge, email=email.lower(), saw_private_data=True)


class Migration(migrations.Migration):
    dependencies = [("teams", "0002_past_parts"), ("audit", "0002_append_only")]
    operations = [migrations.RunPython(fill)]
