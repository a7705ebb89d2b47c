"""A challenge's life, from draft to reveal, and its texts."""

from collections.abc import Iterable
from pathlib import Path

from django.db import IntegrityError, transaction
from django.utils import timezone

from challenge.accounts.models import User
from challenge.audit.log import record
from challenge.challenges.models import Announcement, Build, Challenge, Page, Round, TruthSet
from challenge.refusal import Refused, refuse_if
from challenge.results.boards import request_refresh
from challenge.results.controls import queue_controls
from challenge.results.scoring import queue_scoring, score_again
from challenge.submissions.models import Submission
from challenge.teams.eligibility import make_insider
from challenge.teams.models import Role
from challenge.teams.services import tell_teams

DEFAULT_RULES = Path(__file__).with_name("default_rules.md")


def create_challenge(organizers: Iterable[User], actor: User | None, **fields: object) -> Challenge:
    try:
        with transaction.atomic():
            challenge = Challenge.objects.create(**fields)
            challenge.rules.create(version=1, text=DEFAULT_RULES.read_text("utf-8"))
            for user in organizers:
                make_insider(challenge, user, Role.ORGANIZER)
            record(challenge, actor, "created the challenge")
    except IntegrityError:
        raise Refused(f"The short name {fields['slug']} is taken.") from None
    return challenge


def edit_challenge(challenge: Challenge, actor: User, **fields: object) -> None:
    with challenge.locked():
        Challenge.objects.filter(pk=challenge.pk).update(**fields)
        record(challenge, actor, "edited the challenge", ", ".join(fields))


def why_not_publish(challenge: Challenge) -> str:
    if challenge.published:
        return ""
    if not challenge.build or challenge.is_building:
        return "Build the challenge, and wait for the build to end, before you publish it."
    if challenge.rounds.filter(deadline__lt=timezone.now()).exists():
        return "A round's deadline has passed already. Move it before you publish."
    return ""


def publish(challenge: Challenge, actor: User | None, visibility: str) -> None:
    """Also switches a published challenge between public and by invitation."""
    with challenge.locked():
        refuse_if(why_not_publish(challenge))
        if not challenge.published:
            queue_controls(challenge)
        challenge.visibility = visibility
        challenge.save(update_fields=["visibility"])
        record(challenge, actor, "published the challenge", f"{visibility}, with {challenge.build}")


def reveal_set(challenge: Challenge, actor: User | None, truth: TruthSet) -> None:
    with challenge.locked():
        _require_rounds_in(challenge, (Round.Stage.JUDGING, Round.Stage.FINISHED), "the last deadline has passed")
        if challenge.builds.filter(state=Build.State.PENDING, removes=truth.name).exists():
            raise Refused(f"{truth} is being deleted.")
        hidden = challenge.sets.filter(pk=truth.pk, kind=TruthSet.Kind.PROSPECTIVE, revealed_at=None)
        if not hidden.update(revealed_at=timezone.now()):
            raise Refused(f"{truth} is not a hidden prospective set.")
        record(challenge, actor, "revealed a prospective set", truth)
        # That job tells the teams, once every entry has its result on the set.
        request_refresh(challenge)


def reveal_challenge(challenge: Challenge, actor: User | None) -> None:
    with challenge.locked():
        _require_rounds_in(challenge, (Round.Stage.FINISHED,), "the last round's results are out")
        if challenge.revealed_at:
            raise Refused("The challenge is revealed already.")
        challenge.revealed_at = timezone.now()
        challenge.save(update_fields=["revealed_at"])
        record(challenge, actor, "revealed the challenge")
        text = "Per-term results, the real gene names and the truth are now public."
        tell_teams(challenge, f"{challenge} is revealed", text)


def _require_rounds_in(challenge: Challenge, stages: tuple[Round.Stage, ...], condition: str) -> None:
    rounds = list(challenge.rounds.all())
    if not challenge.published or not rounds or any(round_.stage not in stages for round_ in rounds):
        raise Refused(f"That is possible only once {condition}.")


def change_rules(challenge: Challenge, actor: User, text: str) -> None:
    with challenge.locked():
        current = challenge.rules.latest()
        new = challenge.rules.create(version=current.version + 1, text=text)
        if text.split() == current.text.split():
            # The words are the same, so nobody has to accept them again.
            challenge.teams.filter(accepted_rules=current.version).update(accepted_rules=new.version)
            record(challenge, actor, "changed the layout of the rules", new)
        else:
            record(challenge, actor, "changed the rules", new)
            note = "Accept the new version before your next download or submission."
            tell_teams(challenge, f"{challenge}: the rules have changed", note)


@transaction.atomic
def save_page(page: Page, actor: User, **fields: str) -> None:
    for name, value in fields.items():
        setattr(page, name, value)
    page.save(update_fields=list(fields) if page.pk else None)
    record(page.challenge, actor, "saved a page", page)


@transaction.atomic
def delete_text(text: Page | Announcement, actor: User) -> None:
    record(text.challenge, actor, f"deleted the {text._meta.verbose_name}", text)
    text.delete()


@transaction.atomic
def announce(challenge: Challenge, actor: User | None, title: str, text: str) -> Announcement:
    record(challenge, actor, "made an announcement", title)
    tell_teams(challenge, f"{challenge}: {title}", text)
    return challenge.announcements.create(title=title, text=text)


def rescore(challenge: Challenge, actor: User) -> None:
    """Try failed submissions again, and fill in missing results. No result is ever removed."""
    with challenge.locked():
        for submission in challenge.submissions.filter(state=Submission.State.FAILED):
            # The team was told that this one cost no quota.
            submission.move(Submission.State.QUEUED, problem="", refunded=True)
            queue_scoring(submission)
        if challenge.published:
            queue_controls(challenge)
        score_again(challenge)
        record(challenge, actor, "rescored the challenge")
