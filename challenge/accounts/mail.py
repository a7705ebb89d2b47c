"""E-mail to people. It is plain text, and links to results rather than stating them."""

from collections.abc import Iterable
from typing import Any

from django.conf import settings
from django.core.mail import EmailMessage, send_mail
from django.core.mail.backends import console

from challenge.jobs.tasks import task


def notify(addresses: Iterable[str], subject: str, text: str, path: str) -> None:
    """Queue one message for each address, so that nobody learns another's, and a retry repeats none."""
    subject = f"{settings.ACCOUNT_EMAIL_SUBJECT_PREFIX}{' '.join(subject.split())}"
    for address in addresses:
        queue_mail(address, subject, f"{text}\n\n{settings.SITE_URL}{path}\n")


def queue_mail(address: str, subject: str, body: str) -> None:
    deliver.enqueue([address, subject, body], "Send an e-mail")


# The pauses between these attempts add up to about six hours.
@task(isolated=False, most_attempts=13)
def deliver(message: list[str]) -> None:
    address, subject, body = message
    send_mail(subject, body, None, [address])


class ConsoleBackend(console.EmailBackend):
    """Prints messages as they read. Django's own prints them encoded, which can break long links."""

    def write_message(self, message: EmailMessage | Any) -> None:
        text = f"--- E-mail to {', '.join(message.to)}: {message.subject}\n{message.body}\n"
        self.stream.write("".join(letter for letter in text if letter.isprintable() or letter == "\n"))
