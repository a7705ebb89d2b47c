"""The kinds of argument that several of the library's functions take."""

from collections.abc import Callable
from os import PathLike
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from numpy.typing import NDArray
    from pandas import DataFrame
    from scipy.sparse import sparray, spmatrix

type Location = str | PathLike[str]
type ScoresInMemory = NDArray[Any] | sparray | spmatrix | DataFrame
type Entry = ScoresInMemory | Location
# Told of each step as it starts.
type Progress = Callable[[str], None]


def silent(step: str) -> None:
    """The progress of a caller who wants none."""
