"""The site's data folder, and the secret key that lives in it unless one is given."""

import os
import re
import secrets
import shutil
import time
from contextlib import suppress
from pathlib import Path
from tempfile import NamedTemporaryFile

LEFTOVER_SECONDS = 24 * 3600
UNPACKED = re.compile(r"[0-9a-f]{64}|\.draft-.*")


def home_folder() -> Path:
    home = Path(os.environ.get("FUNCARENA_HOME") or "~/.local/share/funcarena").expanduser().resolve()
    home.mkdir(mode=0o700, parents=True, exist_ok=True)
    for name in ("files", "cache", "tmp"):
        (home / name).mkdir(mode=0o700, exist_ok=True)
    return home


def remove_leftovers(home: Path, longest_job_seconds: float) -> None:
    """Remove the temporary files of killed processes, and unpacked archives that nobody has read lately."""
    unpacked = (path for path in (home / "cache").iterdir() if UNPACKED.fullmatch(path.name))
    for path in (*unpacked, *(home / "tmp").iterdir()):
        with suppress(FileNotFoundError):
            if time.time() - path.stat().st_mtime > LEFTOVER_SECONDS + longest_job_seconds:
                # Renamed first, so that nobody takes half a folder for a whole one.
                path = path.rename(path.with_name(f".draft-{secrets.token_hex(8)}"))
                shutil.rmtree(path) if path.is_dir() else path.unlink()


def stored_secret_key(home: Path) -> str:
    path = home / "secret-key"
    if not path.exists():
        # A link appears whole or not at all, so processes that start together agree on one key.
        with NamedTemporaryFile("w", dir=home) as draft, suppress(FileExistsError):
            draft.write(secrets.token_urlsafe(50))
            draft.flush()
            os.link(draft.name, path)
    return path.read_text()
