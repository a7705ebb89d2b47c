"""The addresses of the database, the broker and the mail server. They hold passwords, so no message repeats them."""

import os
import re
from typing import Any
from urllib.parse import quote, urlsplit

import environ

from scoring.errors import InputError

# Everything between the user's name and the last @ is the password, whatever its characters.
WITH_PASSWORD = re.compile(r"(?P<before>[^:/]+://[^:/]*:)(?P<password>.*)(?P<after>@[^@]*)", re.DOTALL)
# Unless that @ lies in the query, as in postgres://host:5432/site?user=me@lab.
PORT_AND_QUERY = re.compile(r"\d+/\w*\?\w+=")
MAIL_SECONDS = 30


def service_url(variable: str) -> str:
    """Empty if it is not set. A password may be written as it is, or percent-encoded."""
    url = os.environ.get(variable, "").strip()
    if (parts := WITH_PASSWORD.fullmatch(url)) and not PORT_AND_QUERY.match(parts["password"]):
        url = f"{parts['before']}{quote(parts['password'], safe='%')}{parts['after']}"
    try:
        # PostgreSQL takes a list of hosts, which has no one port.
        if "," not in (address := urlsplit(url)).netloc:
            address.port  # noqa: B018
    except ValueError:
        raise InputError(f"{variable} must have the form SCHEME://USER:PASSWORD@HOST:PORT") from None
    return url


def mailer(url: str) -> dict[str, Any]:
    """An entry of Django's MAILERS."""
    if not url:
        return {"BACKEND": "challenge.accounts.mail.ConsoleBackend"}
    if urlsplit(url).scheme not in environ.Env.EMAIL_SCHEMES:
        raise InputError("EMAIL_URL must start with smtp+tls://, smtp+ssl:// or smtp://")
    found = environ.Env.email_url_config(url)
    if not f"{found['EMAIL_HOST_USER']}{found['EMAIL_HOST_PASSWORD']}".isascii():
        raise InputError("EMAIL_URL must have a user and a password in ASCII, which is all that Python's SMTP can send")
    options = {"file_path": found["EMAIL_FILE_PATH"]} if url.startswith("filemail") else {}
    if url.startswith("smtp"):
        options = {
            "host": found["EMAIL_HOST"] or "localhost",
            "port": found["EMAIL_PORT"],
            "username": found["EMAIL_HOST_USER"],
            "password": found["EMAIL_HOST_PASSWORD"],
            "use_tls": found.get("EMAIL_USE_TLS"),
            "use_ssl": found.get("EMAIL_USE_SSL"),
            "timeout": MAIL_SECONDS,
        }
    return {"BACKEND": found["EMAIL_BACKEND"], "OPTIONS": options}
