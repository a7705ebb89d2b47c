"""Everything that people can do is an Action: one form that serves as a page and as an API route."""

import hashlib
from collections.abc import Iterator
from contextlib import contextmanager
from types import ModuleType
from typing import Any, ClassVar, NamedTuple

from django import forms
from django.contrib import messages
from django.core.cache import cache
from django.core.exceptions import ObjectDoesNotExist
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.shortcuts import render
from django.urls import URLPattern, path, reverse
from django.utils.cache import add_never_cache_headers
from django.utils.text import normalize_newlines

from challenge.accounts.models import LONGEST_ADDRESS, User
from challenge.disclosure import Need, look_up
from challenge.refusal import Refused

INSIDE = "challenges/<slug:slug>/"
SENT_FORMS_SECONDS = 7 * 24 * 3600


class Done(NamedTuple):
    message: str
    url: str = ""
    """Where to go next, if not back."""
    id: int | None = None
    secret: str = ""
    """Shown once, and never put in a session or cookie."""


class Action(forms.Form):
    """A subclass's docstring is shown above its form, and in the API's documentation."""

    route: ClassVar[str]
    """The page's path. The API's is the same, without a closing `new/`."""
    url_name: ClassVar[str]
    heading: ClassVar[str]
    button: ClassVar[str] = "Save"
    irreversible: ClassVar[bool] = False
    page_template: ClassVar[str] = "action.html"
    subject: Any = None
    """What it acts on, which the page names."""

    def __init__(self, user: User, keys: dict[str, Any], data: Any = None, files: Any = None) -> None:
        super().__init__(data, files, label_suffix="")
        self.user = user
        self.locate(**keys)

    def locate(self, **keys: Any) -> None:
        """Fetch and authorize what the path names, and set `initial`."""

    def obstacle(self) -> str:
        """Why it would be refused whatever is entered. The page then says so in place of the form."""
        return ""

    def left_out(self) -> dict[str, Any]:
        """What the API takes for each field that a request does not name: what the page would show."""
        return {name: self.get_initial_for_field(field, name) for name, field in self.fields.items()}

    def perform(self, **fields: Any) -> Done:
        raise NotImplementedError

    def carry_out(self) -> Done:
        """For a valid form."""
        try:
            return self.perform(**self.cleaned_data)
        except ObjectDoesNotExist:
            raise Refused("Someone has deleted this in the meantime.") from None

    def back(self) -> str:
        return reverse("account")

    def context(self) -> dict[str, Any]:
        return {"form": self, "note": type(self).__doc__, "back": self.back()}


class ChallengeAction(Action):
    need: ClassVar[Need] = Need.ORGANIZE
    returns_to: ClassVar[str] = "console"

    def locate(self, **keys: Any) -> None:
        self.viewer = look_up(self.user, keys.pop("slug"), self.need)
        self.challenge = self.viewer.challenge
        self.find(**keys)

    def find(self, **keys: Any) -> None:
        """The same as `locate`, for what lies inside the challenge."""

    def back(self) -> str:
        return reverse(self.returns_to, args=[self.challenge.slug])

    def context(self) -> dict[str, Any]:
        return super().context() | {"viewer": self.viewer, "challenge": self.challenge}


def actions_in(*modules: ModuleType) -> list[type[Action]]:
    return [
        found
        for module in modules
        for found in vars(module).values()
        if isinstance(found, type) and issubclass(found, Action) and "route" in vars(found)
    ]


def page_pattern(action: type[Action]) -> URLPattern:
    def view(request: HttpRequest, **keys: Any) -> HttpResponse:
        posted = (request.POST, request.FILES) if request.method == "POST" else ()
        form, status = action(signed_in(request), keys, *posted), 400 if posted else 200
        if form.is_valid():
            try:
                with _only_once(request, action):
                    done = form.carry_out()
            except Refused as refusal:
                form.add_error(None, str(refusal))
                status = refusal.status
            else:
                if done.secret:
                    response = render(request, "secret.html", {"done": done})
                    add_never_cache_headers(response)
                    return response
                messages.success(request, done.message)
                # A script would follow a redirect unseen, and use the message up.
                return HttpResponseRedirect(
                    done.url or form.back(), status=204 if "X-Progress" in request.headers else 302
                )
        obstacle = "" if posted else form.obstacle()
        return render(request, action.page_template, form.context() | {"obstacle": obstacle}, status=status)

    return path(action.route, view, name=action.url_name)


@contextmanager
def _only_once(request: HttpRequest, action: type[Action]) -> Iterator[None]:
    """A reload or a double click sends a form again, which must not create a second thing."""
    # Django masks its token anew for each page, so equal forms come from one page. Files are not compared.
    if request.FILES or not action.route.endswith("new/") or "csrfmiddlewaretoken" not in request.POST:
        yield
        return
    key = "sent-" + hashlib.sha256(f"{request.path}?{request.POST.urlencode()}".encode()).hexdigest()
    if not cache.add(key, True, SENT_FORMS_SECONDS):
        raise Refused("This form was sent already, so nothing was done again.")
    try:
        yield
    except Exception:
        cache.delete(key)
        raise


def signed_in(request: Any) -> User:
    """For views behind the sign-in, which all are unless they say otherwise."""
    user = request.user
    assert isinstance(user, User)
    return user


class LongText(forms.CharField):
    def to_python(self, value: Any) -> str:
        # Browsers send every line break as CRLF, whatever the page held.
        return normalize_newlines(super().to_python(value) or "")


def long_text(label: str, most: int = 50_000, rows: int = 10, **options: Any) -> forms.CharField:
    return LongText(label=label, max_length=most, widget=forms.Textarea({"rows": rows}), **options)


def address_field() -> forms.EmailField:
    return forms.EmailField(label="E-mail address", max_length=LONGEST_ADDRESS)


class SeveralFiles(forms.FileField):
    class Input(forms.FileInput):
        allow_multiple_selected = True

    widget = Input

    def clean(self, data: Any, initial: Any = None) -> list[Any]:
        clean_one = super().clean
        return [file for one in data or [None] if (file := clean_one(one))]
