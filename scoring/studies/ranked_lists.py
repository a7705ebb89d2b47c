"""Compare ranked lists that come as files."""

from collections.abc import Mapping
from pathlib import Path

import numpy as np

from scoring.core.axis import UNKNOWN, Axis
from scoring.core.version_labels import VersionLabels
from scoring.documents.document import Document
from scoring.errors import InputError, quoted
from scoring.formats.account import Account
from scoring.formats.standards import Naming, read_ranking, read_standard, unused_rows
from scoring.methods.one_term import ENSEMBLE, by_gene, ensemble
from scoring.studies.comparison import Comparison


def compare_files(path: Path, files: Mapping[str, Path], naming: Naming, with_ensemble: bool = False) -> Document:
    account = Account("", path)
    standard, rankings = read_standard(account, naming), {}
    notes, axis = unused_rows(account), Axis(standard.genes)
    for name, file in files.items():
        account = Account(name, file)
        rankings[name] = _on_axis(ranking := read_ranking(account, naming), axis)
        if not rankings[name]:
            example = f", such as {quoted(min(ranking))}," if ranking else ""
            cause = f"none of its scored genes{example} is in the standard, which has {quoted(axis.names[0])}"
            raise InputError(f"{cause}; a table of identifiers can link the two", file)
        notes += unused_rows(account)
        if (outside := len(ranking) - len(rankings[name])) + (unlisted := len(axis) - len(rankings[name])):
            notes.append(
                f"{name}: {outside:,} genes outside the standard are ignored, "
                f"and {unlisted:,} of the standard's {len(axis):,} are unlisted and tie below the others."
            )
    if with_ensemble:
        if ENSEMBLE in rankings:
            raise InputError(f"{files[ENSEMBLE]} would have the name of the ensemble; rename it")
        columns = (np.array([ranking.get(gene, np.nan) for gene in axis.names]) for ranking in rankings.values())
        rankings[ENSEMBLE] = by_gene(ensemble(columns, *VersionLabels.of(standard.versions[0], axis.names)), axis.names)
    findings = Comparison(standard, rankings).findings()
    findings.notes += notes
    return findings


def _on_axis(ranking: Mapping[str, float], axis: Axis) -> dict[str, float]:
    """Letter case counts only where a gene is also listed exactly."""
    places = zip(ranking.items(), axis.positions(ranking).tolist(), strict=True)
    found = sorted((axis.names[at] == gene, score, axis.names[at]) for (gene, score), at in places if at != UNKNOWN)
    return {gene: score for _, score, gene in found}
