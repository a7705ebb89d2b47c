"""Keep a reserve of disk, so that scoring, leaderboards and the database go on when uploads have to stop."""

import shutil

from django.conf import settings

from challenge.refusal import DISK_FULL, Refused


def free_bytes() -> int:
    return min(shutil.disk_usage(settings.HOME / name).free for name in ("files", "tmp"))


def has_room(size: int = 0) -> bool:
    reserve: int = settings.DISK_RESERVE_BYTES
    return free_bytes() - size >= reserve


def require_room(size: int) -> None:
    if not has_room(size):
        raise Refused(DISK_FULL, 507)
