"""A leaderboard's robustness, as far as one viewer may see it."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import Any

from challenge.disclosure import Detail, Viewer, disclose_row
from challenge.results.models import Board
from challenge.robustness.models import Robustness
from challenge.storage.tables import load_table
from scoring.methods.catalogue import METHODS
from scoring.robustness.pairs import PAIR_COLUMNS

Row = dict[str, Any]
NAME_COLUMNS = {"entry": "name", "other": "other_name"}


class RobustnessRows:
    """`board` must be one of the viewer's own. Pairs and later rows are named and rounded as they are presented."""

    def __init__(self, viewer: Viewer, board: Board, detail: Detail) -> None:
        self.viewer, self.board, self.detail = viewer, board, detail
        self.measured = Robustness.objects.filter(board=board).first()

    def summary(self) -> list[Row]:
        return [disclose_row(row, self.detail) for row in self.measured.summary] if self.measured else []

    def pairs(self, among: int | None = None) -> Sequence[list[Any]]:
        """In the leaderboard's order: all of them, or those among its first entries."""
        if not self.measured:
            return []
        pairs = self.measured.pairs()
        return pairs.leading(among) if among else pairs

    def later(self) -> list[Row]:
        revealed = self.viewer.public_later_sets()
        rows = load_table(self.measured.tables["later"]).records() if self.measured and revealed else []
        return [row for row in rows if row["later"] in revealed]

    def present_pairs(self, pairs: Iterable[list[Any]]) -> Iterator[Row]:
        return self.present(dict(zip(PAIR_COLUMNS, pair, strict=True)) for pair in pairs)

    def present(self, rows: Iterable[Row]) -> Iterator[Row]:
        # Looked up now: a streamed table is read after its view has returned.
        names = self._names

        def named(row: Row) -> Row:
            ids = {key: int(row[key]) for key in NAME_COLUMNS if key in row}
            return (
                disclose_row(row, self.detail)
                | ids
                | {NAME_COLUMNS[key]: names.get(id_, "") for key, id_ in ids.items()}
            )

        return map(named, rows)

    @cached_property
    def _names(self) -> dict[int, str]:
        rows = self.board.placings.values_list("submission", "submission__team__name", "submission__control")
        return {id_: team or METHODS[control].title for id_, team, control in rows}


def open_robustness(viewer: Viewer, round_number: int, set_name: str) -> RobustnessRows:
    board = viewer.board(round_number, set_name)
    return RobustnessRows(viewer, board, viewer.board_detail(board))
