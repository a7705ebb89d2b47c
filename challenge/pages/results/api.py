from typing import Any

from django.shortcuts import get_object_or_404
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import serializers

from challenge.pages.results import rows
from challenge.web.api import OPEN_TO_READ, PlainRows, Table
from scoring.leaderboard.tables import STATISTIC_COLUMNS
from scoring.measures.names import ALL_TERMS, CAFA_MEASURES, MEASURES

CATEGORY = OpenApiParameter("category", str, description="Such as `BP 3-10`, or `all`.")


def _columns(name: str, **kinds: tuple[str, ...]) -> Any:
    """A serializer from lists of column names. A column is absent or null where it is withheld or undefined."""
    fields = {"texts": serializers.CharField, "counts": serializers.IntegerField, "numbers": serializers.FloatField}
    listed = {
        column: fields[kind.rstrip("_")](required=False, allow_null=True) for kind in kinds for column in kinds[kind]
    }
    return type(f"{name}Serializer", (PlainRows,), listed)


StandingSerializer = _columns(
    "Standing",
    texts=("category",),
    counts=("terms", "rank", "wins", "losses", "auc_rank_low", "auc_rank_high"),
    numbers=("coverage", "mean_auc_low", "mean_auc_high", *STATISTIC_COLUMNS, *CAFA_MEASURES),
)
TermResultSerializer = _columns(
    "TermResult",
    counts=("entry",),
    texts=("name", "term", "category"),
    counts_=("positives", "negatives"),
    numbers=tuple(MEASURES),
)
ChangeSerializer = _columns(
    "Change",
    counts=("round", "entry"),
    texts=("set", "status"),
    counts_=("rank", "rank_change"),
    numbers=("mean_auc", "mean_auc_change", "mean_p20r", "mean_p20r_change"),
)
TermSerializer = _columns("Term", texts=("term", "name", "category"), counts=("training_genes",))
DuelSerializer = _columns("Duel", counts=("opponent",), texts=("opponent_name",), counts_=("wins", "losses"))


class PlacingSerializer(PlainRows):
    round = serializers.IntegerField()
    set = serializers.CharField()
    entry = serializers.IntegerField()
    name = serializers.CharField()
    team = serializers.IntegerField(allow_null=True)
    control = serializers.BooleanField()
    status = serializers.CharField()
    method = serializers.CharField()
    outside_data = serializers.CharField()
    outside_data_at_deadline = serializers.CharField(allow_null=True, help_text="Null unless it was edited since.")
    standings = StandingSerializer(many=True)


class OwnResultSerializer(PlainRows):
    set = serializers.CharField()
    standings = StandingSerializer(many=True)


class HeadToHeadSerializer(PlainRows):
    entry = serializers.IntegerField()
    name = serializers.CharField()
    against = DuelSerializer(many=True)


@extend_schema(parameters=[CATEGORY])
class Leaderboard(Table):
    """A round's counted entries on one set. Until the reveal: only means and CAFA's measures, to three decimals."""

    permission_classes, serializer_class, nested = OPEN_TO_READ, PlacingSerializer, "standings"

    def rows(self) -> Any:
        self.reader = self.viewer()
        return rows.placings([self.reader.board(self.kwargs["number"], self.kwargs["set"])])

    def present(self, placings: Any) -> Any:
        category = self.request.query_params.get("category")
        checked = rows.check_category(self.reader.challenge, category) if category else None
        return rows.placing_rows(self.reader, placings, checked)


@extend_schema(parameters=[CATEGORY, OpenApiParameter("entry", int, many=True, description="Up to twelve.")])
class HeadToHead(Table):
    """For each pair of entries, the terms on which one is significantly better."""

    permission_classes, serializer_class, nested = OPEN_TO_READ, HeadToHeadSerializer, "against"

    def rows(self) -> Any:
        viewer, query = self.viewer(), self.request.query_params
        board = viewer.board(self.kwargs["number"], self.kwargs["set"])
        category = rows.check_category(viewer.challenge, query.get("category", ALL_TERMS))
        return rows.head_to_head_rows(viewer, board, category, query.getlist("entry"))


@extend_schema(parameters=[OpenApiParameter("term", str)])
class BoardTerms(Table):
    """Every counted entry's measures for each term, once the challenge is revealed."""

    permission_classes, serializer_class = OPEN_TO_READ, TermResultSerializer

    def rows(self) -> Any:
        viewer = self.viewer()
        board = viewer.board(self.kwargs["number"], self.kwargs["set"])
        return rows.board_terms(viewer, board, self.request.query_params.get("term"))


class EntryResults(Table):
    """One entry on each leaderboard that you can see."""

    permission_classes, serializer_class, nested = OPEN_TO_READ, PlacingSerializer, "standings"

    def rows(self) -> Any:
        viewer = self.viewer()
        return rows.placing_rows(viewer, rows.placings(viewer.boards).filter(submission=self.kwargs["entry"]))


class TeamResults(Table):
    """A team's overall standing in each round, and its change between rounds."""

    permission_classes, serializer_class = OPEN_TO_READ, ChangeSerializer

    def rows(self) -> Any:
        return rows.change_rows(self.viewer(), self.kwargs["team"])


@extend_schema(parameters=[CATEGORY])
class Terms(Table):
    """The terms to predict."""

    permission_classes, serializer_class = OPEN_TO_READ, TermSerializer

    def rows(self) -> Any:
        return rows.release_terms(self.viewer().challenge, self.request.query_params.get("category", ALL_TERMS))


class SubmissionResults(Table):
    """Your submission's statistics on each set where you may see them."""

    serializer_class, nested = OwnResultSerializer, "standings"

    def rows(self) -> Any:
        viewer = self.viewer()
        return rows.submission_rows(viewer, get_object_or_404(viewer.submissions(), pk=self.kwargs["submission"]))


class SubmissionTerms(Table):
    """Your submission's measures for each term: on the training set, and after the reveal on all."""

    serializer_class = TermResultSerializer

    def rows(self) -> Any:
        viewer = self.viewer()
        submission = get_object_or_404(viewer.submissions(), pk=self.kwargs["submission"])
        return rows.submission_terms(viewer, submission, self.kwargs["set"])
