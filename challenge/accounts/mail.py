"""E-mail to people. It is plain text, and links to results rather than stating them."""

from collections.abc import Iterable
from typing import Any

from django.conf import settings
from django.core.mail import EmailMessage, send_mail
from django.core.mail.backends import console
from django.urls import reverse

from challenge.jobs.models import Lane
from challenge.jobs.tasks import task


def notify(addresses: Iterable[str], subject: str, text: str, page: str, *keys: str | int) -> None:
    """Queue one message for each address, so that nobody learns another's, and a retry repeats none.

    It ends with a link to the named page. The job works that out, since doing so imports every view.
    """
    subject = f"{settings.ACCOUNT_EMAIL_SUBJECT_PREFIX}{' '.join(subject.split())}"
    for address in addresses:
        queue_mail(address, subject, text, page, *keys)


def queue_mail(address: str, subject: str, body: str, *link: str | int) -> None:
    # Subjects take turns, so that an announcement to thousands holds up no receipt.
    deliver.enqueue([address, subject, body, *link], "Send an e-mail", owner=subject)


# The pauses between these attempts add up to about six hours.
@task("send-mail", lane=Lane.MAIL, isolated=False, most_attempts=13)
def deliver(message: list[Any]) -> None:
    address, subject, body, *link = message
    if link:
        body += f"\n\n{settings.SITE_URL}{reverse(link[0], args=link[1:])}\n"
    send_mail(subject, body, None, [address])


class ConsoleBackend(console.EmailBackend):
    """Prints messages as they read. Django's own prints them encoded, which can break long links."""

    def write_message(self, message: EmailMessage | Any) -> None:
        text = f"--- E-mail to {', '.join(message.to)}: {message.subject}\n{message.body}\n"
        self.stream.write("".join(letter for letter in text if letter.isprintable() or letter == "\n"))
