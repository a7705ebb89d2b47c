"""What an assay's verdict means for later plates."""

INCONCLUSIVE = "inconclusive"


def counts_as_tested(verdict: str) -> bool:
    """Blank rows, too few replicates and stray wells all leave a gene open, so it may go on a plate again."""
    return verdict.casefold() != INCONCLUSIVE
