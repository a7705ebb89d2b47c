"""Downloads and uploads that show progress and resume."""

import hashlib
import re
import zipfile
from base64 import b64encode
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import BinaryIO

import httpx
from rich import progress as bars
from rich.console import Console

from funcarena.client.site import PassingError, Site, checked, persist, user_folder
from scoring.errors import InputError
from scoring.files import sha256_of

CHUNK_BYTES = 64 << 20
TUS = {"Tus-Resumable": "1.0.0"}
Show = Callable[[int, int], None]


def fetch_release(site: Site, slug: str) -> Path:
    """The release's archive in the cache, verified against the checksum that the site publishes."""
    digest = site.get(f"challenges/{slug}/")["challenge"]["release_sha256"]
    if not re.fullmatch("[0-9a-f]{64}", digest or ""):
        raise InputError(f"{slug} has no release yet")
    archive = _cache() / f"{digest}.zip"
    if not archive.exists():
        part = archive.with_suffix(".part")
        with _progress("Downloading") as show:
            persist(lambda: _continue_download(site, f"challenges/{slug}/release.zip", part, show))
        if sha256_of(part) != digest:
            part.unlink()
            raise InputError("the download does not match its checksum; try again")
        part.replace(archive)
    return archive


def unpack_release(archive: Path, folder: Path) -> None:
    folder.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=folder.parent, prefix=".draft-") as draft, zipfile.ZipFile(archive) as members:
        members.extractall(draft)
        Path(draft, "release").replace(folder)


def cached_release(site: Site, slug: str) -> Path:
    archive = fetch_release(site, slug)
    if not (folder := archive.with_suffix("")).exists():
        unpack_release(archive, folder)
    return folder


def send_file(site: Site, slug: str, path: Path, **description: str) -> int:
    """Upload with tus, and return the submission's number. `description` has its method or its outside data."""
    version = _version_of(path)
    # Keyed by content, so that a file that has changed never continues an older upload.
    identity = f"{site.url} {site.token} {slug} {path.name} {sha256_of(path)}"
    bookmark = _cache() / f"{hashlib.sha256(identity.encode()).hexdigest()}.upload"
    size, _ = version
    if persist(lambda: _known_upload(site, slug, bookmark))[1].get("Submission-Outdated") == "true":
        bookmark.write_text("")

    def read(file: BinaryIO, start: int, end: int, show: Show) -> Iterator[bytes]:
        file.seek(start)
        while file.tell() < end:
            data = file.read(min(1 << 20, end - file.tell()))
            if not data or _version_of(path) != version:
                raise InputError("this changed while it was being sent, so nothing was submitted; send it again", path)
            yield data
            show(file.tell(), size)

    def step(file: BinaryIO, show: Show) -> str | None:
        upload, state = _locate_upload(site, slug, bookmark, path.name, size)
        if description:
            site.request("POST", f"{upload}/describe/", json=description)
        if "Submission-Id" not in state:
            start = int(state["Upload-Offset"])
            end = min(start + CHUNK_BYTES, size)
            headers = {"Content-Type": "application/offset+octet-stream", "Content-Length": str(end - start)}
            body = read(file, start, end, show)
            response = site.request(
                "PATCH", upload, (409,), content=body, headers=TUS | headers | {"Upload-Offset": str(start)}
            )
            if response.status_code == 409:
                raise PassingError("another process is sending this file")
            state = response.headers
        return state.get("Submission-Id")  # type: ignore[no-any-return]

    with path.open("rb") as file, _progress("Uploading") as show:
        while not (number := persist(lambda: step(file, show))):
            pass
    bookmark.unlink()
    return int(number)


def _version_of(path: Path) -> tuple[int, int]:
    status = path.stat()
    return status.st_size, status.st_mtime_ns


def _known_upload(site: Site, slug: str, bookmark: Path) -> tuple[str, httpx.Headers]:
    """Its path is empty if there is none."""
    if bookmark.exists() and (known := bookmark.read_text()):
        upload = f"challenges/{slug}/uploads/{known}"
        if (response := site.request("HEAD", upload, (404,), headers=TUS)).is_success:
            return upload, response.headers
    return "", httpx.Headers()


def _locate_upload(site: Site, slug: str, bookmark: Path, name: str, size: int) -> tuple[str, httpx.Headers]:
    if (known := _known_upload(site, slug, bookmark))[0]:
        return known
    uploads = f"challenges/{slug}/uploads/"
    metadata = {
        "Upload-Length": str(size),
        "Upload-Metadata": f"filename {b64encode(name.encode(errors='replace')).decode()}",
    }
    response = site.request("POST", uploads, headers=TUS | metadata)
    bookmark.write_text(response.headers["Location"].rpartition("/")[2])
    return uploads + bookmark.read_text(), response.headers


def _continue_download(site: Site, path: str, part: Path, show: Show) -> None:
    have = part.stat().st_size if part.exists() else 0
    try:
        with (
            site.http.stream("GET", path, headers={"Range": f"bytes={have}-"}) as response,
            part.open("ab" if checked(response).status_code == 206 else "wb") as file,
        ):
            size = file.tell() + int(response.headers.get("Content-Length", 0))
            for data in response.iter_bytes():
                file.write(data)
                show(file.tell(), size)
    except httpx.TransportError as error:
        raise PassingError(f"the download broke off ({error}); run the command again to resume") from None


@contextmanager
def _progress(title: str) -> Iterator[Show]:
    screen = Console(stderr=True)
    columns = (title, bars.BarColumn(), bars.DownloadColumn(), bars.TransferSpeedColumn(), bars.TimeRemainingColumn())
    with bars.Progress(*columns, console=screen, disable=not screen.is_terminal) as progress:
        task = progress.add_task(title, total=None)
        yield lambda done, total: progress.update(task, completed=done, total=total)


def _cache() -> Path:
    folder = user_folder("XDG_CACHE_HOME", "~/.cache")
    folder.mkdir(parents=True, exist_ok=True)
    return folder
