"""Delete a challenge with all that belongs to it."""

from django.db.models import Q
from django.utils import timezone

from challenge.accounts.mail import notify
from challenge.accounts.models import User
from challenge.audit.log import record
from challenge.challenges.archives import open_built
from challenge.challenges.models import Challenge
from challenge.jobs.models import Job
from challenge.refusal import refuse_if
from challenge.results.models import Result
from challenge.storage.discarding import discard
from challenge.storage.files import stored_names
from challenge.storage.tables import REMEMBERED
from challenge.studies.services import erase_study
from challenge.teams.models import Role
from challenge.uploads.models import Upload
from scoring.files import sha256_of

OWN_ROWS = (
    *("reports", "outside_lists", "verdicts", "links", "exports", "corrections"),
    *("invitations", "past_parts", "seats", "teams"),
    *("rounds", "rules", "pages", "announcements", "builds"),
)


def why_not_delete_draft(challenge: Challenge) -> str:
    return "It is published, so only the site's administrator can delete it." if challenge.published else ""


def delete_challenge(challenge: Challenge, actor: User, *, only_draft: bool = False) -> None:
    derived = _remembered_for(challenge)
    with challenge.locked():
        if only_draft:
            refuse_if(why_not_delete_draft(challenge))
        for place in (challenge, None):
            record(place, actor, "deleted a challenge", f"{challenge} ({challenge.slug})")
        people = challenge.seats.exclude(role=Role.GUEST).exclude(user=actor).values_list("user__email", flat=True)
        notify(people, f"{challenge} was deleted", "The challenge and all its files are gone from this site:", "home")
        Challenge.objects.filter(pk=challenge.pk).update(
            # No address can name this, and the real short name becomes free.
            slug=f"deleted:{challenge.pk}",
            summary="",
            visibility=Challenge.Visibility.DRAFT,
            build=None,
            deleted_at=timezone.now(),
        )
        _delete_contents(challenge)
        discard(derived)


def _delete_contents(challenge: Challenge) -> None:
    """Each row goes before those that it refers to."""
    for study in challenge.studies.all():
        erase_study(study)
    controls = list(challenge.submissions.filter(team=None).values_list("upload", flat=True))
    for rows in (
        challenge.sets.all(),
        Result.objects.filter(submission__challenge=challenge),
        challenge.submissions.all(),
        Upload.objects.filter(Q(team__challenge=challenge) | Q(pk__in=controls)),
        Job.objects.filter(scope=challenge.job_scope),
    ):
        rows.delete()
    for name in OWN_ROWS:
        getattr(challenge, name).all().delete()


def _remembered_for(challenge: Challenge) -> list[str]:
    """The stored names of what was worked out from its release or its uploads."""
    if not challenge.build:
        return []
    release_hash = sha256_of(open_built(challenge).release.path / "SHA256SUMS")
    keys = {release_hash, *map(str, challenge.submissions.values_list("upload", flat=True))}
    return [name for name in stored_names(REMEMBERED) if any(key in name for key in keys)]
