"""Where this site departs from django-allauth's defaults."""

import logging
from typing import Any

from allauth.account import signals
from allauth.account.adapter import DefaultAccountAdapter
from allauth.account.models import EmailAddress
from django.core.validators import MaxLengthValidator
from django.dispatch import receiver

from challenge.accounts.mail import queue_mail
from challenge.accounts.models import LONGEST_ADDRESS, User
from challenge.accounts.services import drop_unverified_account

logger = logging.getLogger(__name__)


class Adapter(DefaultAccountAdapter):  # type: ignore[misc]
    def clean_email(self, email: str) -> str:
        """Called as someone signs up with an address, adds it, or asks for a new password."""
        MaxLengthValidator(LONGEST_ADDRESS)(email)
        # Anyone can add any address to their account. Its owner would then be told that they have an
        # account already, and a password reset would lead them into the stranger's.
        EmailAddress.objects.filter(email=email.lower(), verified=False, primary=False).delete()
        return email

    def send_mail(self, template_prefix: str, email: str, context: dict[str, Any]) -> None:
        """At once if possible, since someone is waiting for the link."""
        try:
            super().send_mail(template_prefix, email, context)
        except OSError as error:
            logger.warning("The mail server is out of reach; a job will try again: %s", error)
            queue_mail(email, str(self.rendered.subject), str(self.rendered.body))

    def render_mail(self, *arguments: Any, **options: Any) -> Any:
        self.rendered = super().render_mail(*arguments, **options)
        return self.rendered


@receiver(signals.email_confirmed)
def _free_the_address(email_address: EmailAddress, **signal: Any) -> None:
    drop_unverified_account(email_address.email)


@receiver(signals.password_reset)
def _revoke_tokens(user: User, **signal: Any) -> None:
    """Tokens never expire, so whoever had broken in would otherwise keep their way in."""
    user.auth_token_set.all().delete()  # type: ignore[attr-defined]
