"""The return from ORCID. django-allauth trusts the shape of its replies, so an odd one would be a server error."""

import logging
import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from allauth.socialaccount.providers.base import ProviderException
from allauth.socialaccount.providers.oauth2.views import OAuth2CallbackView
from allauth.socialaccount.providers.orcid.views import OrcidOAuth2Adapter
from django.conf import settings
from django.urls import path

logger = logging.getLogger(__name__)

ORCID_ID = re.compile(r"([0-9]{4}-){3}[0-9]{3}[0-9X]")


class CheckedOrcid(OrcidOAuth2Adapter):  # type: ignore[misc]
    def get_access_token_data(self, *arguments: Any, **options: Any) -> Any:
        with _as_failed_sign_in("asking for a token"):
            return super().get_access_token_data(*arguments, **options)

    def parse_token(self, data: Any) -> Any:
        with _as_failed_sign_in("reading the token"):
            if not ORCID_ID.fullmatch(data["orcid"]):
                raise ValueError("it names no ORCID iD")
            return super().parse_token(data)

    def complete_login(self, *arguments: Any, response: Any, **options: Any) -> Any:
        with _as_failed_sign_in("reading the record"):
            login = super().complete_login(*arguments, response=response, **options)
            if (orcid := login.account.uid) != response["orcid"]:
                raise ValueError("it is not the record of the person who signed in")
        # The rest of the record is of no use here, and may hold what PostgreSQL cannot store. Pages show `username`.
        identifier = {"path": orcid, "uri": f"https://{self.base_domain}/{orcid}"}
        login.account.extra_data = {"orcid-identifier": identifier, "username": orcid}
        return login


@contextmanager
def _as_failed_sign_in(step: str) -> Iterator[None]:
    try:
        yield
    except Exception as error:
        logger.warning("Sign-in with ORCID failed while %s: %s: %.500s", step, type(error).__name__, error)
        raise ProviderException(step) from error


# These go before allauth's own routes, and so take the place of its callback.
urlpatterns = (
    [path("orcid/login/callback/", OAuth2CallbackView.adapter_view(CheckedOrcid))] if settings.ORCID_CLIENT_ID else []
)
