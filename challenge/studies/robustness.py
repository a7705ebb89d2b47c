"""The job that measures how firm each leaderboard's order is."""

from functools import cache, partial
from typing import Any

from django.db.models import Q
from django.db.models.signals import post_delete
from django.dispatch import receiver

from challenge.challenges.archives import open_built
from challenge.challenges.models import Challenge, TruthSet
from challenge.jobs.tasks import task
from challenge.results.models import Board
from challenge.studies import store
from challenge.studies.models import Robustness
from challenge.submissions.models import Submission
from challenge.uploads.services import local_file
from scoring.evaluation.names import ALL_TERMS
from scoring.folder.release import Release
from scoring.formats.predictions.read import read_predictions
from scoring.standards.hiding import Hiding, Placed
from scoring.standards.robustness import Experiment


def request_robustness(challenge: Challenge) -> None:
    if _unmeasured(challenge):
        measure_robustness.enqueue(challenge.pk, "Measure the leaderboards' robustness", challenge.job_scope)


def _prospective(challenge: Challenge) -> list[str]:
    return list(challenge.sets.filter(kind=TruthSet.Kind.PROSPECTIVE).values_list("name", flat=True))


def _unmeasured(challenge: Challenge) -> list[Board]:
    """While a round is open, its hidden boards change with every upload and are shown to no team. They wait."""
    shown = Q(round__results_shown_at__isnull=False) | Q(round__live_board=True, truth__kind=TruthSet.Kind.LIVE)
    boards = Board.objects.filter(shown, round__challenge=challenge).select_related("truth")
    current = Robustness.objects.filter(board__in=boards).values_list("board_id", "later_sets")
    names = _prospective(challenge)
    return list(boards.exclude(pk__in=[board_id for board_id, sets in current if sets == names]))


@task()
def measure_robustness(challenge_id: int) -> None:
    # The sets are read before the build, so that the build has every one of them.
    names = _prospective(challenge := Challenge.objects.get(pk=challenge_id))
    boards = _unmeasured(challenge)
    challenge.refresh_from_db()
    built = open_built(challenge)
    experiments = {name: Experiment(built, built.sets[name]) for name in {board.truth.name for board in boards}}
    place = cache(partial(_place, built.release, [one for own in experiments.values() for one in own.hidings]))
    for board in boards:
        placings = board.placings.select_related("submission__upload").defer("standings", "submission__receipt")
        entries = {str(one.submission_id): place(one.submission) for one in placings if one.ranks.get(ALL_TERMS)}
        outcome = experiments[board.truth.name].run(entries)
        summary = outcome.summary.records()
        stored = store.store_tables({"later": outcome.later}) | {"pairs": store.store_pairs(outcome.pairs)}
        with challenge.locked():
            if Board.objects.filter(pk=board.pk, fingerprint=board.fingerprint).exists():
                Robustness.objects.filter(board=board).delete()
                Robustness.objects.create(board=board, later_sets=names, summary=summary, tables=stored)
            else:
                store.discard(stored.values())


def _place(release: Release, hidings: list[Hiding], submission: Submission) -> dict[str, Placed]:
    """Reads the submission's file at most once, and only if something is not stored yet."""

    @cache
    def scores() -> Any:
        with local_file(submission.upload) as path:
            return read_predictions(path, release.genes, release.terms).scores

    def placed(hiding: Hiding) -> Placed:
        return store.remembered(f"entries/{submission.upload_id}/{hiding.key}", lambda: hiding.place(scores()))

    return {hiding.key: placed(hiding) for hiding in hidings}


@receiver(post_delete, sender=Robustness)
def _discard_tables(instance: Robustness, **signal: Any) -> None:
    store.discard(instance.tables.values())
