"""Keep studies in step with the leaderboards. This runs after every upload, so it only queues."""

from typing import Any

from django.dispatch import receiver

from challenge.challenges.archives import open_built
from challenge.challenges.models import Challenge
from challenge.results.signals import boards_refreshed
from challenge.studies import store
from challenge.studies.models import Analysis, Study
from challenge.studies.services import compared_entries, open_study, request_entries, save_standard
from scoring.built.private import BuiltChallenge

FEW_ENTRIES = 12
FROM_BUILD = "The challenge's settings"


@receiver(boards_refreshed)
def follow_boards(challenge: Challenge, **signal: Any) -> None:
    built, build_id = open_built(challenge), challenge.build_id
    seen = set(challenge.studies.filter(seen_build=build_id).values_list("name", flat=True))
    for name in built.manifest.get("standards", {}):
        if name not in seen:
            _adopt(challenge, built, build_id, name)
    if challenge.studies.exists():
        with challenge.locked():
            entries = compared_entries(challenge)
            for study in challenge.studies.filter(state=Study.State.DONE):
                if not _can_wait(study, entries):
                    request_entries(study, entries)


def _can_wait(study: Study, entries: list[list[Any]]) -> bool:
    """Comparing many entries is too slow to follow every upload, so an open round's changes wait for its results."""
    if len(entries) <= FEW_ENTRIES or not (newest := study.analyses.filter(kind=Analysis.Kind.ENTRIES).first()):
        return False
    changed = {pk for pk, _ in entries} ^ {pk for pk, _ in newest.inputs["entries"]}
    unsettled = study.challenge.submissions.filter(round__isnull=False, round__results_shown_at=None)
    return bool(changed) and changed <= set(unsettled.values_list("pk", flat=True))


def _adopt(challenge: Challenge, built: BuiltChallenge, build_id: int | None, name: str) -> None:
    """A `[[standard]]` of the build becomes a study, or brings that study its new tiers."""
    term, standard = built.standards[name]
    term_name = dict(zip(built.release.terms.names, built.release.term_names, strict=True)).get(term, "")
    with challenge.locked():
        if name.lower() in challenge.dismissed_standards:
            return
        study = challenge.studies.filter(name__iexact=name).exclude(state=Study.State.FAILED).first()
        if study and study.pending:
            return
        study = study or open_study(challenge, None, name, term=term, term_name=term_name, state=Study.State.DONE)
        own = store.load_standard(study.standard) if study.standard else None
        if own and (term != study.term or not (own.extends(standard) or standard.extends(own))):
            clash = "The challenge's settings have a standard of this name with other tiers. It was not used."
            study.notes = list(dict.fromkeys([*study.notes, clash]))
        elif not own or not own.extends(standard):
            save_standard(study, None, standard, dict.fromkeys(standard.tiers, FROM_BUILD))
        study.seen_build = build_id
        study.save(update_fields=["notes", "seen_build"])
