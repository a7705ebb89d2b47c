"""The site's data folder, and the secret key that lives in it unless one is given."""

import os
import secrets
from contextlib import suppress
from pathlib import Path
from tempfile import NamedTemporaryFile


def home_folder() -> Path:
    home = Path(os.environ.get("FUNCARENA_HOME") or "~/.local/share/funcarena").expanduser().resolve()
    home.mkdir(mode=0o700, parents=True, exist_ok=True)
    for name in ("files", "cache", "tmp"):
        (home / name).mkdir(mode=0o700, exist_ok=True)
    return home


def stored_secret_key(home: Path) -> str:
    path = home / "secret-key"
    if not path.exists():
        # A link appears whole or not at all, so processes that start together agree on one key.
        with NamedTemporaryFile("w", dir=home) as draft, suppress(FileExistsError):
            draft.write(secrets.token_urlsafe(50))
            draft.flush()
            os.link(draft.name, path)
    return path.read_text()
