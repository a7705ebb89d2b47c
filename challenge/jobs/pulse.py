"""Workers report that they are alive, so that a dead one is noticed before a team does."""

import socket
from collections import Counter
from collections.abc import Iterable
from datetime import timedelta

from django.conf import settings
from django.utils import timezone

from challenge.jobs.models import Pulse, Queue

SWEEP = "sweep"
DUTIES = (*Queue.values, SWEEP)


def beat(duties: Iterable[str]) -> None:
    pulses = [Pulse(duty=duty, host=socket.gethostname(), seen_at=timezone.now()) for duty in duties]
    Pulse.objects.bulk_create(pulses, update_conflicts=True, update_fields=["seen_at"], unique_fields=["duty", "host"])


def machines_on_duty(*, here: bool = False) -> dict[str, int]:
    alive = Pulse.objects.filter(seen_at__gt=timezone.now() - timedelta(seconds=settings.JOB_LEASE_SECONDS))
    counts = Counter((alive.filter(host=socket.gethostname()) if here else alive).values_list("duty", flat=True))
    return {duty: counts[duty] for duty in DUTIES}
