"""The limit on what a file holds besides its content. Such lines pack to nearly nothing, yet take time to read."""

from pathlib import Path

from scoring.limits import Limit

# A batch of blocks ends here too, or threads would work through very short lines far past the limit.
LINES_AT_ONCE = 1 << 19


def check_filler(read: int, useful: int, path: Path, line: int | None) -> None:
    """Each useful line pays for one other, so a file of any size may be double-spaced. `line` is the last one read."""
    Limit.FILLER_LINES.check(read - 2 * useful, path, line)
