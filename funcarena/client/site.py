"""A signed-in connection to a site."""

import json
import os
import re
import sys
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, Self

import httpx

from scoring.errors import InputError
from scoring.files import whole_or_nothing

PAUSES = (0.5, 1, 2, 4, 8, 15)


class PassingError(InputError):
    """A failure that another attempt may not meet."""


class Site:
    def __init__(self, url: str, token: str) -> None:
        self.url, self.token = site_address(url), token.strip()
        if not (self.token.isascii() and self.token.isalnum()):
            raise InputError("that is not a token; create one on your account page")
        headers = {"Authorization": f"Token {self.token}"}
        self.http = httpx.Client(
            base_url=f"{self.url}/api/v1/", headers=headers, timeout=httpx.Timeout(120, connect=10)
        )

    @classmethod
    def remembered(cls) -> Self:
        if (url := os.environ.get("FUNCARENA_SITE")) and (token := os.environ.get("FUNCARENA_TOKEN")):
            return cls(url, token)
        try:
            return cls(**json.loads(_login_file().read_text()))
        except OSError, ValueError, TypeError:
            raise InputError("run `funcarena login URL` first, or set FUNCARENA_SITE and FUNCARENA_TOKEN") from None

    def remember(self) -> None:
        with whole_or_nothing(_login_file()) as draft:
            draft.touch(0o600)
            draft.write_text(json.dumps({"url": self.url, "token": self.token}))

    def request(self, method: str, path: str, allow: tuple[int, ...] = (), **options: Any) -> httpx.Response:
        try:
            response = self.http.request(method, path, **options)
        except httpx.TransportError as error:
            raise PassingError(f"cannot reach {self.url} ({error})") from None
        return response if response.status_code in allow else checked(response)

    def get(self, path: str, **query: Any) -> Any:
        return persist(lambda: self.get_once(path, **query))

    def get_once(self, path: str, **query: Any) -> Any:
        response = self.request("GET", path, params=query)
        try:
            return response.json()
        except ValueError:
            raise InputError(f"{self.url} does not answer like a FuncArena site") from None

    def get_all(self, path: str) -> Iterator[Any]:
        page: dict[str, Any] = {"next": True}
        number = 0
        while page["next"]:
            page = self.get(path, page=(number := number + 1))
            yield from page["results"]


def site_address(url: str) -> str:
    """From the address of any of its pages."""
    if not (found := re.match(r"https?://[^/?#\s]+", url.strip())):
        raise InputError(f"{url!r} is not a site's address; it starts with https://")
    return found[0]


def checked(response: httpx.Response) -> httpx.Response:
    if response.is_success:
        return response
    response.read()
    try:
        reply = response.json()
        message = reply.get("detail") or "; ".join(f"{field}: {' '.join(errors)}" for field, errors in reply.items())
    except ValueError, AttributeError, TypeError:
        plain = response.headers.get("Content-Type", "").startswith("text/plain")
        message = response.text.strip() if plain else f"{response.url} answered {response.status_code}"
    passing = response.is_server_error and response.status_code != httpx.codes.INSUFFICIENT_STORAGE
    raise (PassingError if passing or "Retry-After" in response.headers else InputError)(message)


def persist[Outcome](attempt: Callable[[], Outcome]) -> Outcome:
    for pause in PAUSES:
        try:
            return attempt()
        except PassingError as error:
            print(f"{error}. Trying again in {pause} s.", file=sys.stderr)
            time.sleep(pause)
    return attempt()


def user_folder(variable: str, default: str) -> Path:
    return Path(os.environ.get(variable) or default).expanduser() / "funcarena"


def _login_file() -> Path:
    return user_folder("XDG_CONFIG_HOME", "~/.config") / "login.json"
