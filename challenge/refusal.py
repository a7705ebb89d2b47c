"""How a service says no."""


class Refused(Exception):  # noqa: N818
    """The request is understood but against the rules. The message is for the user."""

    def __init__(self, message: str, status: int = 409) -> None:
        super().__init__(message)
        self.status = status
