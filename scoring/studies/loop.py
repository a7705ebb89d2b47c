"""The loop: train on each version of a standard, compare old and new predictions, and choose what to test."""

import hashlib
from collections.abc import Callable, Collection, Iterable, Mapping
from functools import partial

from scoring.built.private import AttachedStandard, BuiltChallenge
from scoring.core.arrays import Floats
from scoring.core.standard import Standard, StandardVersion
from scoring.core.version_labels import VersionLabels
from scoring.documents.document import Document
from scoring.documents.figures import short
from scoring.errors import InputError
from scoring.files import sha256_of
from scoring.formats.standards import ranking_table
from scoring.formats.tables import OutputTable
from scoring.methods.one_term import ENSEMBLE, TOO_FEW, TermMethods, by_gene
from scoring.studies.comparison import Comparison, Rankings
from scoring.studies.figures import draw_curves
from scoring.studies.sheet import LaboratoryOrder, laboratory_sheet

type ScoreCache = Callable[[str, Callable[[], Mapping[str, Floats]]], Mapping[str, Floats]]
"""Given a key and a way to work out each method's scores, it gives those scores."""

# Raise this whenever a method's scores could change, so that none are reused.
METHODS_VERSION = 1
SPLIT_NOTE = (
    "Teams saw that the training genes among the negatives lacked the term. Where the positives are mostly held-out "
    "genes, an entry gains just by ranking those above the training genes."
)
TRAINING_NOTE = (
    "The methods are judged on the genes that they were trained on, although no gene votes for itself. "
    "The ensemble is fitted to those genes too."
)


def run_study(
    built: BuiltChallenge,
    standard: Standard,
    order: LaboratoryOrder,
    expression: Iterable[str] = (),
    cache: ScoreCache | None = None,
    progress: Callable[[str], None] = lambda step: None,
) -> Document:
    """The command line and the site both come through here."""
    methods, trained = TermMethods(built.release, expression), {}
    for version in standard.versions:
        if len(version.positives) > 1:
            progress(f"Training on {version.name}")
            trained[version.name] = train(methods, version, built.gene_ids, cache)
    if not trained:
        raise InputError(TOO_FEW)
    progress("Comparing")
    return study_findings(standard, trained, order)


def train(
    methods: TermMethods, version: StandardVersion, genes: list[str], cache: ScoreCache | None = None
) -> Rankings:
    """`genes` are the release's, in its order, under the names that the standard uses."""
    labels = VersionLabels.of(version, genes)
    rank = partial(methods.rank_with_all, *labels)
    scores = cache(_cache_key(methods, labels), rank) if cache else rank()
    return {name: by_gene(values, genes) for name, values in scores.items()}


def _cache_key(methods: TermMethods, labels: VersionLabels) -> str:
    digest = hashlib.sha256(b"".join((*(side.tobytes() for side in labels), repr(methods.expression).encode())))
    return f"methods-{METHODS_VERSION}/{sha256_of(methods.release.path / 'SHA256SUMS')}-{digest.hexdigest()}"


def study_findings(standard: Standard, trained: Mapping[str, Rankings], order: LaboratoryOrder) -> Document:
    """`trained` holds the methods' rankings by the version that they learned from."""
    comparisons = {version: Comparison(standard, rankings) for version, rankings in trained.items()}
    first, *_ = comparisons.values()
    findings = first.findings()
    findings.notes = [f"The first predictions were trained on “{next(iter(trained))}”.", *findings.notes, TRAINING_NOTE]

    rows, panels = [], []
    for number, (version, comparison) in enumerate(comparisons.items(), 1):
        rows += [(version, *row) for row in comparison.version_table().rows]
        # Under its own version and the next; the newest predictions have no next, so the one before.
        start = max(min(first.versions.index(version), len(first.versions) - 2), 0)
        for judge in first.versions[start : start + 2]:
            panels.append(comparison.panel(judge, f"Trained on {short(version, 24)}\njudged by {short(judge, 24)}"))
        for method, ranking in trained[version].items():
            findings.tables[f"rankings/{method}-{number}"] = ranking_table(ranking)
    findings.tables["loop"] = OutputTable(("trained_on", *findings.tables["versions"].header), rows)
    findings.figures["loop"] = partial(draw_curves, panels, min(len(panels), 2))

    newest = list(trained.values())[-1][ENSEMBLE]
    if newest.keys() - standard.versions[-1].positives - standard.withheld - set(order.tested):
        sheet = laboratory_sheet(standard, newest, order)
        findings.tables |= sheet.tables
        findings.figures |= sheet.figures
    return findings


def entry_findings(
    built: BuiltChallenge, attached: AttachedStandard, columns: Mapping[str, Floats], controls: Collection[str] = ()
) -> Document:
    """Entries under a standard, from their scores for its term. Teams were told the released positives."""
    term = built.release.terms.position(attached.term)
    released = [built.gene_ids[gene] for gene in built.release.labels.of_terms(term, term + 1).genes]
    standard = attached.standard.withholding(released)
    if not standard.versions[-1].positives or not standard.versions[-1].negatives:
        return Document(notes=["Once the released positives are left out, nothing is left to judge the entries by."])
    rankings = {name: by_gene(scores, built.gene_ids) for name, scores in columns.items()}
    findings = Comparison(standard, rankings, controls).findings()
    findings.notes.insert(0, f"The {len(released):,} genes that the release labels with the term are left out.")
    findings.notes.append(SPLIT_NOTE)
    return findings
