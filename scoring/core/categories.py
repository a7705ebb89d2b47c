"""A category is a branch and a range of term sizes, named like `BP 3-10`."""


def category_name(branch: str, smallest: int, largest: int) -> str:
    return f"{branch} {smallest}-{largest}"


def split_category(name: str) -> tuple[str, str]:
    """`BP 3-10` gives `BP` and `3-10`."""
    branch, _, sizes = name.rpartition(" ")
    return branch, sizes


def category_order(name: str) -> tuple[str, int]:
    branch, sizes = split_category(name)
    return branch, int(sizes.partition("-")[0])
