"""A category of terms."""

from typing import Self


class Category(str):
    """A branch and a range of term sizes. As text, in every file and address, it is its name, such as `BP 3-10`."""

    __slots__ = ()

    @classmethod
    def of(cls, branch: str, smallest: int, largest: int) -> Self:
        return cls(f"{branch} {smallest}-{largest}")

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
