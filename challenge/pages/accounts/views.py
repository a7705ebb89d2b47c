from django import forms
from django.conf import settings
from django.contrib.auth import login
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.password_validation import validate_password
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from challenge.accounts import services
from challenge.accounts.models import NamedToken, User
from challenge.challenges.models import Challenge
from challenge.refusal import Refused
from challenge.teams.services import invitations_to, why_not_accept
from challenge.web.actions import address_field, signed_in
from challenge.workflows import accounts


class SetupForm(forms.Form):
    heading, button = "Set up this site", "Create the administrator"
    email = address_field()
    password = forms.CharField(
        strip=False, validators=[validate_password], widget=forms.PasswordInput({"autocomplete": "new-password"})
    )


@login_not_required
def setup(request: HttpRequest, key: str) -> HttpResponse:
    if not services.setup_key_works(key):
        raise Http404
    form = SetupForm(request.POST or None, label_suffix="")
    if form.is_valid():
        try:
            login(request, accounts.create_administrator(**form.cleaned_data))
            return redirect("home")
        except Refused as refusal:
            form.add_error(None, str(refusal))
    return render(request, "action.html", {"form": form, "note": "The administrator says who may organize challenges."})


def account(request: HttpRequest) -> HttpResponse:
    user = signed_in(request)
    context = {
        "has_orcid": bool(settings.ORCID_CLIENT_ID),
        "invitations": [(one, why_not_accept(one, user)) for one in invitations_to(user)],
        "why_not_delete": accounts.why_not_delete(user),
        "all_challenges": Challenge.objects.all() if user.is_administrator else (),
        "seats": user.seats.select_related("challenge", "team"),
        "tokens": NamedToken.objects.filter(token__user=user).select_related("token"),
        "organizers": User.objects.filter(may_organize=True) if user.is_administrator else (),
    }
    return render(request, "accounts/account.html", context)
