"""A site with one challenge and a fixed cast, which tests drive through its pages and its API."""

import io
import re
from datetime import timedelta
from functools import cached_property
from html import unescape

import numpy as np
from django.core import mail
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db.models import F
from django.test import Client
from django.urls import reverse
from django.utils import timezone

from challenge.accounts.services import create_token, create_verified_user
from challenge.jobs.models import Job
from challenge.jobs.runner import Outcome, claim, finish
from challenge.jobs.tasks import find_task
from challenge.results.boards import settle_closed_rounds
from challenge.storage.discarding import remove_discarded
from challenge.storage.models import Discarded
from challenge.submissions.models import Submission
from challenge.submissions.services import submit_file
from challenge.teams import services as teams
from challenge.teams.models import Role
from challenge.uploads.receiving import Received
from challenge.workflows import challenges
from challenge.workflows.folders import publish_folder

PASSWORD = "correct horse battery"
PEOPLE = ("administrator", "organizer", "curator", "captain", "teammate", "rival", "outsider")
ROLES = (*PEOPLE, "anonymous")


def run_jobs(**which):
    """Run every queued job in this process, and let an error in one fail the test."""
    while job := Job.objects.filter(state=Job.State.QUEUED, **which).order_by("id").first():
        claim(job)
        find_task(job.kind).run(job.argument)
        finish(job, Outcome())


def remove_all_discarded():
    """As the sweep would, once their time has come."""
    while Discarded.objects.update(due_at=timezone.now()):
        remove_discarded()


class Form:
    """A page's form, which stays as it was opened until it is sent."""

    def __init__(self, client, url):
        self.client, self.url = client, url
        self._take(client.get(url))

    def send(self, status=302, **changes):
        """Returns the text of the reply. A form that comes back is the one that is sent next."""
        response = self.client.post(self.url, self.fields | changes)
        assert response.status_code == status, (response.status_code, response.text[-1500:])
        if response.context and "form" in response.context:
            self._take(response)
        return unescape(response.text)

    def _take(self, response):
        values = {
            field.name: field.value() for field in response.context["form"] if field.widget_type != "clearablefile"
        }
        self.fields = {name: value for name, value in values.items() if value not in (None, []) and value is not False}
        self.fields |= dict(re.findall(r'name="(seen|csrfmiddlewaretoken)" value="(.*?)"', response.text))
        self.text = unescape(response.text)


class World:
    """Each of PEOPLE is an attribute. The captain and teammate are `team`; the rival leads `rivals`."""

    def __init__(self, built, draft=False):
        self.built, self.clients = built, {}
        for name in PEOPLE:
            rights = {"is_administrator": name == "administrator", "may_organize": name == "organizer"}
            setattr(self, name, create_verified_user(f"{name}@example.org", PASSWORD, **rights))
        self.challenge = publish_folder(built.path, slug="sim", organizer=self.organizer.email, draft=draft)
        teams.accept_invitation(self.invitation("curator", Role.CURATOR), self.curator)
        if not draft:
            self.team = teams.create_team(self.challenge, self.captain, "Ours", 1)
            self.rivals = teams.create_team(self.challenge, self.rival, "Theirs", 1)
            teams.accept_invitation(self.invitation("teammate", Role.MEMBER, self.team), self.teammate)

    def invitation(self, name, role, team=None):
        return self.challenge.invitations.create(email=f"{name}@example.org", role=role, team=team)

    @property
    def round(self):
        return self.challenge.rounds.last()

    @cached_property
    def token(self):
        return create_token(self.captain, "tests")[1]

    def client(self, role):
        if role not in self.clients:
            self.clients[role] = Client(SERVER_NAME="localhost")
            if role != "anonymous":
                self.clients[role].force_login(getattr(self, role))
        return self.clients[role]

    def url(self, name, *arguments):
        return reverse(name, args=["sim", *arguments])

    def page(self, role, name, *arguments, **query):
        """The text of a page inside the challenge, which must open."""
        response = self.client(role).get(self.url(name, *arguments), query, follow=True)
        assert response.status_code == 200, response.status_code
        return response.getvalue().decode()

    def form(self, role, name, *arguments):
        return Form(self.client(role), self.url(name, *arguments))

    def mail(self):
        """Send what is queued, and return it."""
        before = len(mail.outbox)
        run_jobs(kind="send-mail")
        return mail.outbox[before:]

    def get(self, role, path, status=200, **query):
        """GET an API path below the challenge. JSON is parsed, and anything else comes as bytes."""
        return self._answer(self.client(role).get(self._api(path), query), status)

    def post(self, role, path, status=None, /, **fields):
        """POST to an API path below the challenge. Without `status`, it must succeed."""
        has_files = any(hasattr(field, "read") or isinstance(field, list) for field in fields.values())
        options = {} if has_files else {"content_type": "application/json"}
        return self._answer(self.client(role).post(self._api(path), fields, **options), status)

    def predictions(self, skill=5, seed=0):
        """An .npy file's bytes, which favour the true pairs the more, the greater the skill."""
        release, content = self.built.release, io.BytesIO()
        scores = np.random.default_rng(seed).random((len(release.genes), len(release.terms)))
        for truth in self.built.sets.values():
            scores[truth.positives.genes, truth.positives.terms] **= 1 / (1 + skill)
        np.save(content, scores)
        return content.getvalue()

    def submit(self, role="captain", content=None, name="entry.npy", at=None, **quality):
        """Submit without scoring; `run_jobs` does that."""
        user = getattr(self, role)
        file = SimpleUploadedFile(name, self.predictions(**quality) if content is None else content)
        return submit_file(user.seats.get(challenge=self.challenge).team, user, Received(file, at or timezone.now()))

    def run_jobs(self):
        settle_closed_rounds()
        run_jobs()
        self.challenge.refresh_from_db()

    def pass_deadline(self):
        """Move everything a day into the past, and the deadline to a minute ago."""
        day = timedelta(days=1)
        Submission.objects.update(received_at=F("received_at") - day, withdrawn_at=F("withdrawn_at") - day)
        self.challenge.rounds.update(opens_at=F("opens_at") - day, deadline=F("deadline") - day)
        self.challenge.rounds.filter(pk=self.round.pk).update(deadline=timezone.now() - timedelta(minutes=1))

    def close(self):
        """End the last round, and bring its results out."""
        self.pass_deadline()
        self.run_jobs()
        assert self.round.results_shown_at

    def reveal_set(self):
        challenges.reveal_set(self.challenge, self.organizer, self.challenge.sets.get(name="later"))
        self.run_jobs()

    def reveal(self):
        challenges.reveal_challenge(self.challenge, self.organizer)
        self.run_jobs()

    def board(self, name="held-out", number=1, role="anonymous"):
        """The overall standing of each entry by name, together with its row."""
        rows = self.get(role, f"rounds/{number}/sets/{name}/leaderboard/", category="all")["results"]
        return {row["name"]: row | (row["standings"] or [{}])[0] for row in rows}

    def _api(self, path):
        return f"/api/v1{path}" if path.startswith("/") else f"/api/v1/challenges/sim/{path}"

    def _answer(self, response, status):
        body = response.getvalue()
        assert response.status_code == status if status else response.status_code < 300, (
            response.status_code,
            body[:500],
        )
        return response.json() if response.get("Content-Type") == "application/json" else body
