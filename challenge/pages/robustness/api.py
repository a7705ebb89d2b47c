from functools import cached_property
from typing import Any

from rest_framework import serializers

from challenge.pages.robustness.rows import RobustnessRows, open_robustness
from challenge.web.api import OPEN_TO_READ, PlainRows, Table


class HidingSerializer(PlainRows):
    hiding = serializers.CharField(help_text="random or least-studied.")
    share = serializers.FloatField(help_text="Of the positives that are hidden.")


class RobustnessSerializer(HidingSerializer):
    pairs_in_order = serializers.FloatField()
    leader_stays = serializers.FloatField()
    pairs_in_auprc_order = serializers.FloatField()
    auprc_left = serializers.FloatField()


class PairOrderSerializer(HidingSerializer):
    entry = serializers.IntegerField()
    name = serializers.CharField()
    other = serializers.IntegerField()
    other_name = serializers.CharField()
    keeps_order = serializers.FloatField()
    keeps_auprc_order = serializers.FloatField()


class LaterStandingSerializer(PlainRows):
    later = serializers.CharField(help_text="The prospective set.")
    entry = serializers.IntegerField()
    name = serializers.CharField()
    rank = serializers.IntegerField()
    later_rank = serializers.IntegerField()
    mean_p20r = serializers.FloatField()
    later_mean_p20r = serializers.FloatField()
    mean_auprc = serializers.FloatField()
    later_mean_auprc = serializers.FloatField()
    mean_auc = serializers.FloatField()
    later_mean_auc = serializers.FloatField()


class BoardTable(Table):
    permission_classes = OPEN_TO_READ

    @cached_property
    def robustness(self) -> RobustnessRows:
        return open_robustness(self.viewer(), self.kwargs["number"], self.kwargs["set"])


class BoardRobustness(BoardTable):
    """How much of a leaderboard's order survives when known positives are hidden. Empty until it is measured."""

    serializer_class = RobustnessSerializer

    def rows(self) -> Any:
        return self.robustness.summary()


class BoardPairOrders(BoardTable):
    """For each pair of ranked entries, the share of draws in which it keeps its order."""

    serializer_class = PairOrderSerializer

    def rows(self) -> Any:
        return self.robustness.pairs()

    def present(self, rows: Any, /) -> Any:
        return self.robustness.present_pairs(rows)


class BoardWithLater(BoardTable):
    """Ranks and means once a revealed prospective set's annotations count as true."""

    serializer_class = LaterStandingSerializer

    def rows(self) -> Any:
        return self.robustness.later()

    def present(self, rows: Any, /) -> Any:
        return self.robustness.present(rows)
