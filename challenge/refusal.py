"""How a service says no."""

import errno

DISK_FULL = (
    "The site's disk is full. Nothing that it has acknowledged is lost. Tell the organizers, and try again later."
)


class Refused(Exception):  # noqa: N818
    """The request is understood but against the rules. The message is for the user."""

    def __init__(self, message: str, status: int = 409) -> None:
        super().__init__(message)
        self.status = status


def refuse_if(reason: str, status: int = 409) -> None:
    """For a function that says why not, which pages also ask before they offer a button."""
    if reason:
        raise Refused(reason, status)


def means_disk_full(error: BaseException | None) -> bool:
    """From the system, SQLite or PostgreSQL, however it was wrapped."""
    return error is not None and (
        getattr(error, "errno", None) in (errno.ENOSPC, errno.EDQUOT)
        or getattr(error, "sqlite_errorname", None) in ("SQLITE_FULL", "SQLITE_IOERR_SHMSIZE")
        or getattr(error, "pgcode", None) == "53100"
        or means_disk_full(error.__cause__ or error.__context__)
    )
