from django.db import models

from challenge.results.models import Board
from challenge.storage.models import HoldsFiles
from challenge.storage.tables import load_arrays
lazy from scoring.robustness.pairs import PairOrders


class Robustness(HoldsFiles):
    """How firm one leaderboard's order is. It goes when its board is replaced."""

    board = models.OneToOneField(Board, models.CASCADE, related_name="robustness")
    later_sets = models.JSONField(help_text="The challenge's prospective sets when this was measured.")
    summary = models.JSONField()
    tables = models.JSONField(help_text="Stored names by name.")

    def __str__(self) -> str:
        return f"the robustness of {self.board}"

    def stored_names(self) -> list[str]:
        return list(self.tables.values())

    def pairs(self) -> PairOrders:
        arrays = load_arrays(self.tables["pairs"])
        return PairOrders(arrays["entries"].tolist(), arrays["kept"])
