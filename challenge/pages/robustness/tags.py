from django import template

from challenge.disclosure import Detail, Viewer
from challenge.pages.robustness.rows import RobustnessRows, Row
from challenge.results.models import Board

register = template.Library()


@register.simple_tag
def half_hidden(viewer: Viewer, board: Board) -> list[Row]:
    """For the page of a board that the viewer has been admitted to: a row for each way of hiding."""
    return [row for row in RobustnessRows(viewer, board, Detail.MEANS).summary() if row["share"] == 0.5]
