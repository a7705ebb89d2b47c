"""Read the finished release back and look for anything that should not be in it."""

import csv
from collections.abc import Collection, Iterable
from pathlib import Path

from scoring.errors import InputError

# Headers, numbers, fixed vocabulary and term names are exempt: real genes have synonyms like `21`.
EXEMPT_COLUMNS = frozenset(("split", "name", "category", "training_genes", "weight"))


def scan_release(
    release: Path,
    real_names: Iterable[str],
    hidden_genes: Collection[str],
    term_ids: Collection[str],
    matrices: Collection[str],
) -> dict[str, int]:
    """Raise at the first real name, or hidden gene beside a term. Returns how much was scanned."""
    forbidden = {name.casefold() for name in real_names}
    files, scanned = sorted(release.rglob("*.tsv")), 0
    for path in files:
        place = path.relative_to(release.parent)
        with path.open(encoding="utf-8", newline="") as file:
            rows = csv.reader(file, delimiter="\t")
            header = next(rows)
            is_matrix = path.parent.name == "data" and path.stem in matrices
            columns = [0] if is_matrix else [at for at, name in enumerate(header) if name not in EXEMPT_COLUMNS]
            for line, row in enumerate(rows, 2):
                scanned += len(columns)
                for cell in (row[column] for column in columns):
                    if cell.casefold() in forbidden:
                        raise InputError(f"leak: {cell!r} is a gene's real name. Turn keep_names off", place, line)
                    if cell in term_ids and row[0] in hidden_genes:
                        raise InputError(f"leak: a held-out gene is listed with the term {cell}", place, line)
    return {"files": len(files), "cells": scanned, "names": len(forbidden), "hidden_genes": len(hidden_genes)}
