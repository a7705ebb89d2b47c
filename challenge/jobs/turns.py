"""Which job goes next. Challenges take turns, and within one its people do, so that nobody can starve another."""

from datetime import datetime, timedelta

from django.db.models import Exists, Max, Min, OuterRef
from django.utils import timezone

from challenge.jobs.models import Job

# Whoever has started nothing for this long counts as never served.
MEMORY = timedelta(hours=3)


def next_job(lane: str) -> Job | None:
    now, jobs = timezone.now(), Job.objects.filter(lane=lane).order_by()
    # A job waits for an equal one that is running, whose work it would only repeat.
    running = jobs.filter(state=Job.State.RUNNING, kind=OuterRef("kind"), argument=OuterRef("argument"))
    waiting = jobs.filter(~Exists(running), state=Job.State.QUEUED, due_at__lte=now)
    if not (firsts := list(waiting.values_list("scope", "owner").annotate(Min("id")))):
        return None
    long_ago = now - MEMORY
    served = jobs.filter(started_at__gt=long_ago).values_list("scope", "owner").annotate(last=Max("started_at"))
    by_owner = {(scope, owner): last for scope, owner, last in served.order_by("last")}
    by_scope = {scope: last for (scope, _), last in by_owner.items()}

    def claim_to_go(first: tuple[str, str, int]) -> tuple[datetime, datetime, int]:
        scope, owner, number = first
        return by_scope.get(scope, long_ago), by_owner.get((scope, owner), long_ago), number

    # Another worker may have taken it just now.
    return waiting.filter(pk=min(firsts, key=claim_to_go)[-1]).first() or waiting.order_by("id").first()
