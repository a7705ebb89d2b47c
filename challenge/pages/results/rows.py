"""Results as plain rows, as far as the viewer may see them. Pages, JSON and CSV all show these."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import Any

import numpy as np
from django.db.models import Exists, OuterRef, QuerySet
from django.db.models.fields.json import KeyTransform
from django.http import Http404

from challenge.challenges.archives import open_built
from challenge.challenges.models import Challenge, TruthSet
from challenge.disclosure import DECIMALS, Detail, Viewer, disclose
from challenge.results.models import Board, Placing, Result
from challenge.results.store import load_results
from challenge.submissions.models import Submission
from scoring.leaderboard.standings import head_to_head
from scoring.measures.names import ALL_TERMS, LEAST_COVERAGE, MEASURES

Row = dict[str, Any]
MOST_IN_HEAD_TO_HEAD = 12


def placings(boards: Sequence[Board]) -> QuerySet[Placing]:
    found = (
        Placing.objects.filter(board__in=boards)
        .select_related("submission__team", "result")
        .defer("submission__receipt")
    )
    # One board's order comes from an index, so that a page of it reads only its own rows.
    by_board = ("board__round__number", "board__truth__kind", "board__truth_id") if len(boards) > 1 else ()
    return found.order_by(*by_board, "position")


def placing_rows(viewer: Viewer, found: Iterable[Placing], category: str | None = None) -> list[Row]:
    """`found` must come from the viewer's own boards."""
    found, boards = list(found), {board.pk: board for board in viewer.boards}
    details = {pk: viewer.board_detail(boards[pk]) for pk in sorted({placing.board_id for placing in found})}
    return [
        {
            "round": boards[placing.board_id].round.number,
            "set": boards[placing.board_id].truth.name,
            "entry": placing.submission_id,
            "name": placing.submission.entrant,
            "team": placing.submission.team_id,
            "control": bool(placing.submission.control),
            "status": placing.status,
            "method": placing.submission.method,
            "outside_data": placing.submission.outside_data,
            "outside_data_at_deadline": placing.submission.outside_data_at_deadline,
            "standings": [
                disclose(own | compared, details[placing.board_id])
                for own, compared in zip(
                    placing.result.standings if placing.result else (), placing.standings, strict=True
                )
                if category in (None, own["category"])
            ],
        }
        for placing in found
    ]


def entries_by_rank(board: Board, category: str) -> list[int]:
    """The compared entries, the best in that category first."""
    ranks = dict(board.placings.exclude(result=None).values_list("submission", KeyTransform(category, "ranks")))
    return sorted(ranks, key=lambda entry: (ranks[entry] is None, ranks[entry] or 0))


def submission_rows(viewer: Viewer, submission: Submission) -> list[Row]:
    """A submission's own statistics on each set, whether or not it counts."""
    rows = []
    for truth, result in _results_by_set(submission).items():
        if detail := viewer.submission_detail(submission, truth):
            standings = [disclose(standing, detail) for standing in result.standings]
            rows.append({"set": truth.name, "per_term": detail == Detail.FULL, "standings": standings})
    return rows


def live_aucs(viewer: Viewer, submissions: Iterable[Submission]) -> dict[int, float | None]:
    """The mean AUC on the live slice, for those of a team's own submissions where it may see one."""
    live = viewer.challenge.sets.filter(kind=TruthSet.Kind.LIVE).first()
    if not live:
        return {}
    details = {one.pk: detail for one in submissions if (detail := viewer.submission_detail(one, live))}
    results = Result.objects.filter(submission__in=details, set_digest=live.digest)
    return {
        one.submission_id: disclose(one.standings[-1], details[one.submission_id]).get("mean_auc")
        for one in _best_last(results)
    }


def change_rows(viewer: Viewer, team_id: int) -> list[Row]:
    """A team's overall standing in each round, and how it moved since the last one that it entered."""
    rows: list[Row] = []
    last: dict[str, Row] = {}
    for row in placing_rows(viewer, placings(viewer.boards).filter(submission__team=team_id), ALL_TERMS):
        now = row["standings"][0] if row["standings"] else {}
        before = last.get(row["set"], {})
        rows.append({key: row[key] for key in ("round", "set", "entry", "status")})
        for key in ("rank", "mean_auc", "mean_p20r"):
            known = now.get(key) is not None and before.get(key) is not None
            # From the disclosed values, so a difference adds no digits.
            rows[-1] |= {key: now.get(key), f"{key}_change": round(now[key] - before[key], DECIMALS) if known else None}
        last[row["set"]] = now or before
    return rows


def check_category(challenge: Challenge, category: str) -> str:
    if not challenge.build or category not in dict(challenge.build.facts["categories"]):
        raise Http404("There is no such category.")
    return category


def head_to_head_rows(viewer: Viewer, board: Board, category: str, entries: Sequence[str]) -> list[Row]:
    """Among the named entries, or else the leaders: how many terms each wins and loses against each other."""
    viewer.board_detail(board)
    candidates = placings([board]).exclude(result=None).defer("result__standings")
    if wanted := [int(entry) for entry in entries if entry.isdecimal() and len(entry) < 18]:
        candidates = candidates.filter(submission__in=wanted)
    rivals = [
        placing
        for placing in candidates[:MOST_IN_HEAD_TO_HEAD]
        if any(one["category"] == category and one["coverage"] >= LEAST_COVERAGE for one in placing.standings)
    ]
    built = open_built(viewer.challenge)
    results = list(load_results(placing.result.stored_name for placing in rivals if placing.result))
    wins = head_to_head(built.release, built.sets[board.truth.name], results, category).tolist()
    return [
        {
            "entry": own.submission_id,
            "name": own.submission.entrant,
            "against": [
                {"opponent": other.submission_id, "opponent_name": other.submission.entrant}
                | {"wins": wins[row][column], "losses": wins[column][row]}
                for column, other in enumerate(rivals)
            ],
        }
        for row, own in enumerate(rivals)
    ]


def release_terms(challenge: Challenge, category: str = ALL_TERMS) -> list[Row]:
    """From the release alone, so it does not tell which terms are scorable."""
    check_category(challenge, category)
    release = open_built(challenge).release
    sizes = np.bincount(release.labels.terms, minlength=len(release.terms)).tolist()
    columns = zip(release.terms.names, release.term_names, release.term_categories, sizes, strict=True)
    return [
        {"term": term, "name": name, "category": own, "training_genes": size}
        for term, name, own, size in columns
        if category in (ALL_TERMS, own)
    ]


class TermTable:
    """Entries × scorable terms, read one stored result at a time."""

    def __init__(self, challenge: Challenge, truth: TruthSet, results: QuerySet[Result], term: str | None) -> None:
        built = open_built(challenge)
        release, own = built.release, built.sets[truth.name]
        positives, negatives = (counts.tolist() for counts in own.counts(len(release.terms)))
        self.results = results.select_related("submission__team").defer("standings", "submission__receipt")
        self.terms = {
            column: {"term": release.terms.names[at], "category": release.term_categories[at]}
            | {"positives": positives[at], "negatives": negatives[at]}
            for column, at in enumerate(own.scorable_terms(len(release.terms)).tolist())
            if term in (None, release.terms.names[at])
        }

    def __len__(self) -> int:
        return self.results.count() * len(self.terms)

    def __iter__(self) -> Iterator[Row]:
        return self._rows(self.results)

    def __getitem__(self, part: slice) -> list[Row]:
        each = len(self.terms) or 1
        first, skipped = divmod(part.start, each)
        rows = self._rows(self.results[first : -(-part.stop // each)])
        return list(islice(rows, skipped, skipped + part.stop - part.start))

    def _rows(self, results: Iterable[Result]) -> Iterator[Row]:
        results = list(results) if self.terms else []
        for result, table in zip(results, load_results(one.stored_name for one in results), strict=True):
            entry = {"entry": result.submission_id, "name": result.submission.entrant}
            measures = table.measures[:, list(self.terms)].T.tolist()
            for term, values in zip(self.terms.values(), measures, strict=True):
                yield entry | term | dict(zip(MEASURES, values, strict=True))


def board_terms(viewer: Viewer, board: Board, term: str | None = None) -> TermTable:
    viewer.open_per_term_results(board)
    results = Result.objects.filter(placing__board=board).order_by("placing__position")
    return TermTable(viewer.challenge, board.truth, results, term)


def submission_terms(viewer: Viewer, submission: Submission, set_name: str) -> TermTable:
    for truth, result in _results_by_set(submission).items():
        if truth.name == set_name and viewer.submission_detail(submission, truth) == Detail.FULL:
            return TermTable(viewer.challenge, truth, submission.results.filter(pk=result.pk), None)
    raise Http404("There are no per-term results on this set, or they are not out yet.")


def _best_last(results: QuerySet[Result]) -> QuerySet[Result]:
    """A team sees the result that is on a leaderboard, or else the newest scorer's."""
    return results.order_by(Exists(Placing.objects.filter(result=OuterRef("pk"))).asc(), "scorer_version")


def _results_by_set(submission: Submission) -> dict[TruthSet, Result]:
    newest = {result.set_digest: result for result in _best_last(submission.results.all())}
    return {truth: newest[truth.digest] for truth in submission.challenge.sets.all() if truth.digest in newest}
