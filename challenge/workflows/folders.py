"""Publish a folder that was built on this machine."""

from datetime import timedelta
from pathlib import Path

from django.utils import timezone
from django.utils.text import slugify

from challenge.accounts.models import User
from challenge.challenges.archives import open_built
from challenge.challenges.models import Build, Challenge
from challenge.refusal import Refused
from challenge.teams.eligibility import make_insider
from challenge.teams.models import Role
from challenge.workflows.builds import added_snapshots, take_in
from challenge.workflows.challenges import create_challenge, publish
from challenge.workflows.rounds import add_round
from scoring.built.private import BuiltChallenge
from scoring.core.sets import SetKind


def publish_folder(
    folder: Path, *, slug: str | None = None, organizer: str | None = None, days: float = 30, draft: bool = False
) -> Challenge:
    """A new challenge gets a round that is open for `days`. An existing one gets the folder's new sets."""
    built = BuiltChallenge(folder)
    slug = slugify(slug or built.release.title)[:50] or "challenge"
    challenge = Challenge.objects.filter(slug=slug).first()
    if not challenge:
        challenge = create_challenge(_organizers(organizer), None, slug=slug, title=built.release.title)
    elif challenge.published:
        _check_same_challenge(challenge, built)
        # The same release and truth show that it is the same challenge, whoever organizes it.
        if organizer:
            _check_organizers(challenge, _organizers(organizer))
    else:
        _check_organizers(challenge, _organizers(organizer))
        if lacking := [added for added in added_snapshots(challenge) if added.snapshot_name not in built.sets]:
            raise Refused(
                f"This folder lacks the draft's {lacking[0]}. Add it to the folder, or delete it on the site."
            )
    _take_in(challenge, built)
    if not challenge.published:
        if not challenge.rounds.exists():
            now = timezone.now().replace(second=0, microsecond=0)
            live = SetKind.LIVE in built.sets
            add_round(challenge, None, opens_at=now, deadline=now + timedelta(days, minutes=1), live_board=live)
        if not draft:
            publish(challenge, None, Challenge.Visibility.PUBLIC)
    return challenge


def _organizers(email: str | None) -> list[User]:
    if not email:
        return list(User.objects.filter(is_administrator=True))
    if users := list(User.objects.filter(emailaddress__email=email.lower(), emailaddress__verified=True)):
        return users
    raise Refused(f"Nobody on this site has verified the address {email}.")


def _check_organizers(challenge: Challenge, users: list[User]) -> None:
    """Its organizers get the folder's truth, so it must be the challenge of the person who is meant."""
    with challenge.locked():
        organizers = challenge.seats.filter(role=Role.ORGANIZER)
        if not organizers.exists():
            for user in users:
                make_insider(challenge, user, Role.ORGANIZER)
        elif not organizers.filter(user__in=users).exists():
            raise Refused(
                f"{challenge.slug} is someone else's challenge. Choose another name with --slug, "
                "or name one of its organizers with --organizer."
            )


def _check_same_challenge(challenge: Challenge, built: BuiltChallenge) -> None:
    current = open_built(challenge)
    sums = ((one.release.path / "SHA256SUMS").read_bytes() for one in (current, built))
    if len(set(sums)) > 1:
        raise Refused(f"{challenge.slug} is published with another release. Choose another name with --slug.")
    for name, truth in current.sets.items():
        if name not in built.sets or built.sets[name].digest() != truth.digest():
            raise Refused(f"The site's set {name} is missing from this folder, or differs. Add snapshots on the site.")


def _take_in(challenge: Challenge, built: BuiltChallenge) -> None:
    with challenge.locked():
        # One without sources is left over from a run of this command that was killed.
        challenge.builds.filter(state=Build.State.PENDING, sources={}, removes="").delete()
        if challenge.is_building:
            raise Refused("A build of this challenge is under way on the site. Wait until it has ended.")
        build = challenge.builds.create()
    try:
        take_in(build, built)
    finally:
        challenge.builds.filter(pk=build.pk, state=Build.State.PENDING).delete()
