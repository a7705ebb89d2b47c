"""Remove the files of deleted rows. Only what was discarded goes: a file is never lost for want of a row."""

from collections.abc import Iterable
from datetime import timedelta
from typing import Any

from django.apps import apps
from django.core.files.storage import default_storage
from django.db import transaction
from django.utils import timezone

from challenge.storage.models import GRACE, Discarded, HoldsFiles

# The sweep has other work too.
REMOVED_AT_ONCE = 200


def holders() -> list[type[HoldsFiles]]:
    return [model for model in apps.get_models() if issubclass(model, HoldsFiles)]


def discard(stored_names: Iterable[str], after: timedelta = GRACE) -> None:
    due_at = timezone.now() + after
    Discarded.objects.bulk_create(Discarded(stored_name=name, due_at=due_at) for name in stored_names if name)


def discard_files_of(instance: HoldsFiles, **signal: Any) -> None:
    discard(instance.stored_names(), instance.FILES_LINGER)


def remove_discarded() -> None:
    if not (due := list(Discarded.objects.filter(due_at__lte=timezone.now()).order_by("due_at")[:REMOVED_AT_ONCE])):
        return
    sharing = (row for model in holders() if model.SHARES_FILES for row in model._base_manager.iterator())
    in_use = {name for row in sharing for name in row.stored_names()}
    for one in due:
        # Whoever stores the same content again deletes this row first, and so waits until the file has gone.
        with transaction.atomic():
            if Discarded.objects.filter(pk=one.pk).delete()[0] and one.stored_name not in in_use:
                default_storage.delete(one.stored_name)
