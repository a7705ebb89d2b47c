"""The one error that users are meant to read."""

from pathlib import Path


class InputError(Exception):
    """Something is wrong with what the user gave us; the message says where and why."""

    def __init__(self, cause: str, file: Path | str | None = None, line: int | None = None) -> None:
        super().__init__(cause, file, line)
        self.cause = cause
        self.file = file
        self.line = line

    def __str__(self) -> str:
        place = [str(self.file)] if self.file else []
        if self.line:
            place.append(f"line {self.line}")
        return f"{', '.join(place)}: {self.cause}" if place else self.cause


def quoted(text: str, longest: int = 60) -> str:
    """A user's cell as it may appear in a message: short, with control characters spelled out."""
    return repr(text if len(text) <= longest else text[:longest] + "…")
