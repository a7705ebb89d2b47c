"""The site's settings, with ORCID's addresses turned to the stand-in at ORCID_STAND_IN."""

import os

from django.apps import AppConfig

from challenge.settings import *  # noqa: F403
from challenge.settings import INSTALLED_APPS

INSTALLED_APPS = [*INSTALLED_APPS, f"{__name__}.StandIn"]
SOCIALACCOUNT_REQUESTS_TIMEOUT = 2


class StandIn(AppConfig):
    name = __name__
    path = "."

    def ready(self):
        # allauth's own setting takes only a domain, to which it adds https://pub.
        from allauth.socialaccount.providers.orcid.views import OrcidOAuth2Adapter as Orcid

        address = os.environ["ORCID_STAND_IN"]
        Orcid.authorize_url, Orcid.access_token_url = f"{address}/authorize", f"{address}/token"
        Orcid.profile_url = f"{address}/%s/record"
