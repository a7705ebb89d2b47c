"""Walk every route as every role at every stage: who gets in, and what is in the answers."""

import io
import re
import zipfile
from importlib import import_module
from itertools import product
from pathlib import Path

import pytest
from django.core import mail
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.db import transaction
from django.urls import URLResolver, get_resolver, reverse

from challenge.challenges.models import Challenge
from challenge.results.models import Result
from challenge.results.store import load_result
from tests.challenge.routes import stages
from tests.challenge.routes.stages import CHALLENGE_REVEALED, INSIDERS, RESULTS_OUT, SET_REVEALED, STAGES
from tests.challenge.world import ROLES

MODULES = [
    import_module(f"tests.challenge.routes.{path.stem}")
    for path in sorted(Path(__file__).parent.glob("*.py"))
    if path.stem not in ("stages", Path(__file__).stem)
]
ACCESS = {name: rule for module in MODULES for name, rule in module.ACCESS.items()}
HEADERS = {"Tus-Resumable": "1.0.0", "Upload-Length": "5"}
REAL_NAME = re.compile(r"SIMG\d{6}|SL\d{5}W|Sim\d+p")
# No measure exceeds 1, so these values can only come from where they were planted.
MEANS = {"held-out": 77.771234, "live": 76.661234, "later": 78.881234}
UNCOUNTED, PER_TERM = 74.441234, {"held-out": 75.551234, "live": 75.551234, "later": 79.991234}


def routes(patterns=None, prefix="", keys=()):
    """Each route's name, view and path keys. Sign-in pages are django-allauth's, and know no challenge."""
    for pattern in get_resolver().url_patterns if patterns is None else patterns:
        own = (*keys, *pattern.pattern.regex.groupindex)
        if not isinstance(pattern, URLResolver):
            yield f"{prefix}{pattern.name}", pattern.callback, own
        elif str(pattern.pattern) != "accounts/":
            yield from routes(pattern.url_patterns, f"{pattern.namespace}:" if pattern.namespace else prefix, own)


def methods(view):
    if hasattr(view, "cls"):
        offered = [name for name in ("get", "post", "put", "patch", "delete") if hasattr(view.cls, name)]
        return offered + ["head"] * ("head" in vars(view.cls))
    return ["get"]


def test_every_route_is_known():
    assert sorted(name for name, _, _ in routes()) == sorted(ACCESS)


def advance(world, stage):
    world.superseded = world.submit("captain", skill=3)
    world.ours, world.theirs = world.submit("captain", skill=9), world.submit("rival", skill=1, seed=1)
    world.submit("rival", b"nobody\tSIM:0000002\t0.5\n")
    world.run_jobs()
    if stage == "judging":
        world.pass_deadline()
    if stage in RESULTS_OUT:
        world.close()
    if stage in SET_REVEALED:
        world.reveal_set()
    if stage in CHALLENGE_REVEALED:
        world.reveal()


def plant_values(world):
    names = {truth.digest: truth.name for truth in world.challenge.sets.exclude(name="training")}
    for result in Result.objects.filter(set_digest__in=names):
        name, terms, content = names[result.set_digest], load_result(result.stored_name), io.BytesIO()
        terms["auc50"][:] = PER_TERM[name]
        terms.save(content)
        default_storage.save(result.stored_name, ContentFile(content.getvalue()))
        uncounted = result.submission == world.superseded and name == "held-out"
        for standing in result.standings:
            standing["statistics"] |= {
                "mean_auc50": UNCOUNTED if uncounted else MEANS[name],
                "median_auc50": PER_TERM[name],
            }
        result.save()


def secrets_for(world, role, stage):
    """What must be in no answer to this role."""
    if role == "organizer":
        return []
    hidden = [world.built.manifest["secret"], *world.challenge.sets.values_list("digest", flat=True)]
    if role in INSIDERS:
        return hidden
    revealed = stage in CHALLENGE_REVEALED
    hidden += [] if revealed else [world.challenge.salt, "75.551", "77.7712", "76.6612"]
    hidden += [] if revealed and role in stages.TEAM else ["74.441"]
    hidden += [] if stage in RESULTS_OUT else ["77.771"]
    hidden += [] if stage in SET_REVEALED else ["78.881"]
    return hidden + ([] if stage == "all out" else ["78.8812", "79.991"])


def text_of(response):
    body = response.getvalue()
    if body.startswith(b"PK"):
        with zipfile.ZipFile(io.BytesIO(body)) as archive:
            body = b"".join(archive.read(name) for name in archive.namelist() if not name.endswith(".npy"))
    return f"{response.headers}{body.decode(errors='replace')}"


def requests(name, view, keys, values):
    choices = [values.get((name, key), values[key]) for key in keys]
    for chosen in product(*(choice if isinstance(choice, list) else [choice] for choice in choices)):
        own = dict(zip(keys, chosen, strict=True))
        for method in methods(view):
            yield method, reverse(name, kwargs=own), own
            if method == "get" and hasattr(getattr(view, "cls", None), "rows"):
                yield method, reverse(name, kwargs=own) + "?format=csv", own


# One stage on either side of the reveal keeps `make test` quick. CI adds those at which a part is still hidden.
MARKS = {"open": (), "revealed": ()} | dict.fromkeys(("judging", "closed", "set revealed"), (pytest.mark.stack,))
ELSEWHERE = (pytest.mark.stack, pytest.mark.long)


@pytest.mark.parametrize("stage", [pytest.param(stage, marks=MARKS.get(stage, ELSEWHERE)) for stage in STAGES])
def test_who_gets_in_and_what_they_see(world, stage):
    advance(world, stage)
    values = {}
    for module in MODULES:
        values |= module.prepare(world, stage) if hasattr(module, "prepare") else {}
    if stage == "judging":
        # Finish the jobs that `prepare` queued, while a file that is still arriving holds the results back.
        world.challenge.submissions.filter(state="refused").update(state="arriving")
    world.run_jobs()
    plant_values(world)
    visibility = {"draft": "draft", "by invitation": "invitation"}.get(stage, "public")
    Challenge.objects.update(visibility=visibility)
    admitted = {"draft": stages.ORGANIZER, "invitation": INSIDERS | stages.COMPETITORS}.get(visibility, stages.EVERYONE)
    hidden, faults, shown = {role: secrets_for(world, role, stage) for role in ROLES}, [], set()

    for name, view, keys in routes():
        for (method, url, own), role in product(list(requests(name, view, keys, values)), ROLES):
            rule = ACCESS[name][method] if isinstance(ACCESS[name], dict) else ACCESS[name]
            allowed = role in (rule(stage, own) if callable(rule) else rule) and (
                "slug" not in keys or role in admitted
            )
            client = world.client(role)
            with transaction.atomic():
                response = getattr(client, method)(url, headers=HEADERS)
                text = text_of(response)
                transaction.set_rollback(True)
            turned_away = response.status_code in (401, 403, 404) or "/accounts/login/" in response.get("Location", "")
            if (
                turned_away == allowed
                or response.status_code >= 500
                or (allowed and method == "get" and response.status_code >= 400)
            ):
                faults.append(f"{role} {method} {url}: {response.status_code}")
            faults += [f"{role} {method} {url} shows {secret}" for secret in hidden[role] if secret in text]
            if role not in INSIDERS and stage not in CHALLENGE_REVEALED and REAL_NAME.search(text):
                faults.append(f"{role} {method} {url} shows a real name")
            if role == "organizer":
                shown |= {value for value in (*MEANS.values(), UNCOUNTED, *PER_TERM.values()) if str(value) in text}
                shown |= {"a real name"} if REAL_NAME.search(text) else set()

    assert not faults, "\n".join(faults[:40])
    assert len(shown) == 7, "the planted values must be findable, or their absence proves nothing"
    letters = "".join(message.subject + message.body for message in mail.outbox)
    assert letters
    assert not re.search(r"\d\.\d{3}", letters)
    assert not REAL_NAME.search(letters)
