"""Measure how firm each leaderboard's order is, and hand out as much of that as a viewer may see."""

from collections.abc import Callable
from functools import cache, partial
from typing import Any

from django.db.models import Q
from django.db.models.signals import post_delete
from django.dispatch import receiver

from challenge.challenges.archives import open_built
from challenge.challenges.models import Challenge, TruthSet
from challenge.disclosure import DECIMALS, Detail, Viewer
from challenge.jobs.tasks import task
from challenge.results.models import Board
from challenge.studies import store
from challenge.studies.models import Robustness
from challenge.submissions.models import Submission
from challenge.uploads.services import local_file
from scoring.evaluation.placement import Placement, place_positives
from scoring.evaluation.sets import EvaluationSet
from scoring.folder.release import Release
from scoring.formats.predictions.read import read_predictions
from scoring.standards.robustness import later_sets, robustness_tables

Row = dict[str, Any]
PLACED = ("scores", "above", "tied")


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
    truths = {board.truth.name: built.sets[board.truth.name] for board in boards}
    wanted = [one for truth in truths.values() for one in (truth, *later_sets(built, truth).values())]
    place = cache(_placer(built.release, wanted))
    for board in boards:
        placings = board.placings.select_related("submission__upload")
        ranked = [one.submission for one in placings if one.standings and one.standings[-1]["rank"]]
        tables = robustness_tables(built, truths[board.truth.name], {str(one.pk): place(one) for one in ranked})
        summary = tables.pop("robustness").records()
        stored = store.store_tables(tables)
        with challenge.locked():
            if Board.objects.filter(pk=board.pk, fingerprint=board.fingerprint).exists():
                Robustness.objects.filter(board=board).delete()
                Robustness.objects.create(board=board, later_sets=names, summary=summary, tables=stored)
            else:
                store.discard(stored.values())


def _placer(release: Release, truths: list[EvaluationSet]) -> Callable[[Submission], dict[str, Placement]]:
    """Places a submission's positives in each set, reading its file at most once, and only if one is not stored."""
    pairs = [truth.scorable_positives(len(release.terms)) for truth in truths]
    negatives = [truth.counts(len(release.terms))[1][own.terms] for truth, own in zip(truths, pairs, strict=True)]
    digests = [truth.digest() for truth in truths]

    def place(submission: Submission) -> dict[str, Placement]:
        @cache
        def scores() -> Any:
            with local_file(submission.upload) as path:
                return read_predictions(path, release.genes, release.terms).scores

        def compute(truth: EvaluationSet) -> dict[str, Any]:
            placement = place_positives(scores(), truth)
            return {part: getattr(placement, part) for part in PLACED}

        placed = {}
        for truth, digest, own, counts in zip(truths, digests, pairs, negatives, strict=True):
            parts = store.remembered(f"entries/{submission.pk}/{digest}", partial(compute, truth))
            placed[truth.name] = Placement(pairs=own, negatives=counts, **parts)
        return placed

    return place


@receiver(post_delete, sender=Robustness)
def _discard_tables(instance: Robustness, **signal: Any) -> None:
    store.discard(instance.tables.values())


class Disclosed:
    """A board's robustness as one viewer may see it. `board` must be one of the viewer's own."""

    def __init__(self, viewer: Viewer, board: Board, detail: Detail) -> None:
        self.viewer, self.board, self.detail = viewer, board, detail
        self.measured = Robustness.objects.filter(board=board).first()

    def summary(self) -> list[Row]:
        return list(map(self._rounded, self.measured.summary)) if self.measured else []

    def pairs(self) -> list[Row]:
        return self._named(self._records("pairs"))

    def later(self) -> list[Row]:
        """Not even organizers get a set here before it is revealed: this page is what teams see."""
        revealed = set(self.viewer.challenge.sets.exclude(revealed_at=None).values_list("name", flat=True))
        return self._named([row for row in self._records("later") if row["later"] in revealed])

    def _records(self, name: str) -> list[Row]:
        return store.load_table(self.measured.tables[name]).records() if self.measured else []

    def _named(self, rows: list[Row]) -> list[Row]:
        entries = Submission.objects.filter(placings__board=self.board).select_related("team").defer("receipt")
        names = {str(submission.pk): submission.entrant for submission in entries}
        for row in rows:
            for key, label in (("entry", "name"), ("other", "other_name")):
                if key in row:
                    row[key], row[label] = int(row[key]), names.get(row[key], "")
        return list(map(self._rounded, rows))

    def _rounded(self, row: Row) -> Row:
        if self.detail == Detail.FULL:
            return row
        return {key: round(value, DECIMALS) if isinstance(value, float) else value for key, value in row.items()}


def open_robustness(viewer: Viewer, round_number: int, set_name: str) -> Disclosed:
    board = viewer.board(round_number, set_name)
    return Disclosed(viewer, board, viewer.board_detail(board))
