from typing import Any

from django import forms
from django.core.exceptions import PermissionDenied
from django.shortcuts import get_object_or_404
from django.urls import reverse

from challenge.accounts import services
from challenge.accounts.models import NamedToken
from challenge.refusal import Refused
from challenge.web.actions import Action, Done, address_field
from challenge.workflows import accounts


class CreateToken(Action):
    """A token lets the funcarena command, curl or a script act as you, until you revoke it."""

    route, url_name, heading, button = "account/tokens/new/", "create-token", "New API token", "Create token"
    name = forms.CharField(max_length=100, help_text="Where you will use it, such as “lab cluster”.")

    def perform(self, **fields: Any) -> Done:
        token, secret = services.create_token(self.user, fields["name"])
        return Done("Copy the token now. It is not shown again.", id=token.pk, secret=secret)


class RevokeToken(Action):
    """Whatever uses this token loses access at once."""

    route, url_name, heading, button = "account/tokens/<int:token>/revoke/", "revoke-token", "Revoke a token", "Revoke"

    def locate(self, **keys: Any) -> None:
        self.subject = get_object_or_404(NamedToken, pk=keys["token"], token__user=self.user)

    def perform(self, **fields: Any) -> Done:
        self.subject.token.delete()
        return Done(f"Revoked {self.subject}.")


class DeleteAccount(Action):
    """Your sign-in, tokens and memberships are deleted. Submissions stay with their teams, and a team that you
    lead passes to its longest-standing member. Audit logs keep your address, and so does a challenge where
    it limits how you may take part again."""

    route, url_name, heading, button = "account/delete/", "delete-account", "Delete your account", "Delete my account"
    irreversible = True
    email = forms.EmailField(label="To confirm, type your e-mail address")

    def obstacle(self) -> str:
        return accounts.why_not_delete(self.user)

    def perform(self, **fields: Any) -> Done:
        if fields["email"].lower() != self.user.email.lower():
            raise Refused("That is not this account's address.", 400)
        accounts.delete_account(self.user)
        return Done("Your account is deleted.", reverse("home"))


class AllowOrganizing(Action):
    """Organizers can create challenges, upload source files and have workers build them."""

    route, url_name, heading = "organizers/new/", "allow-organizing", "Who may organize"
    email = address_field()
    allowed = forms.BooleanField(label="May create challenges", required=False, initial=True)

    def locate(self, **keys: Any) -> None:
        if not self.user.is_administrator:
            raise PermissionDenied("Only the administrator can do that.")

    def perform(self, **fields: Any) -> Done:
        services.allow_organizing(self.user, **fields)
        return Done(f"{fields['email']} may {'now' if fields['allowed'] else 'no longer'} create challenges.")
