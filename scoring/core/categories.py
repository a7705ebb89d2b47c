"""A category of terms."""

from bisect import bisect_right
from collections.abc import Sequence
from typing import Self


class Category(str):
    """A branch and a range of term sizes. As text, in every file and address, it is its name, such as `BP 3-10`."""

    __slots__ = ()

    @classmethod
    def of(cls, branch: str, size: int, bins: Sequence[int]) -> Self:
        """For a term with that many training genes. A size outside the bins goes to the nearest one."""
        upper = bisect_right(bins, size, 1, len(bins) - 1)
        return cls(f"{branch} {bins[upper - 1]}-{bins[upper] - 1}")

    @property
    def branch(self) -> str:
        """Empty for `all`."""
        return self.rpartition(" ")[0]

    @property
    def sizes(self) -> str:
        return self.rpartition(" ")[2]

    @property
    def order(self) -> tuple[str, int]:
        return self.branch, int(self.sizes.partition("-")[0])
