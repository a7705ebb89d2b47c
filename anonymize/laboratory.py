"""Run a study: train the methods, compare them, and order the next plates. The command and the site both call this."""

import hashlib
from collections.abc import Callable, Collection, Mapping, Sequence
from functools import partial

from anonymize.sets.knowledge import Knowledge
from anonymize.sources.identifiers import FILE_SYMBOL, GeneNames
from scoring.built.private import BuiltChallenge
from scoring.core.arrays import Floats
from scoring.core.standard import Standard
from scoring.core.version_labels import VersionLabels
from scoring.documents.document import Document
from scoring.files import sha256_of
from scoring.methods.one_term import TermMethods, by_gene
from scoring.studies.derive import genes_of_branch
from scoring.studies.loop import study_findings, trainable
from scoring.studies.sheet import LaboratoryOrder

type ScoreCache = Callable[[str, Callable[[], Mapping[str, Floats]]], Mapping[str, Floats]]
"""Given a key and a way to work out each method's scores, it gives those scores."""

# Raise this whenever a method's scores could change, so that none are reused.
METHODS_VERSION = 1
# In the usual identifier table: the systematic name, and then the symbol.
READABLE_TIERS = (1, 2)


def run_study(
    built: BuiltChallenge,
    known: Knowledge,
    standard: Standard,
    term: str,
    *,
    plates: int,
    controls: int,
    tested: Collection[str] = (),
    expression: Sequence[str] = (),
    cache: ScoreCache | None = None,
    progress: Callable[[str], None] = lambda step: None,
) -> Document:
    methods, trained = TermMethods(built.release, expression), {}
    order = laboratory_order(known, term, plates, controls, tested)
    for version in trainable(standard):
        progress(f"Training on {version.name}")
        labels = VersionLabels.of(version, built.gene_ids)
        train = partial(methods.rank_with_all, *labels)
        scores = cache(_cache_key(built, methods, labels), train) if cache else train()
        trained[version.name] = {name: by_gene(values, built.gene_ids) for name, values in scores.items()}
    progress("Comparing")
    return study_findings(standard, trained, order)


def laboratory_order(
    known: Knowledge, term: str, plates: int, controls: int, tested: Collection[str]
) -> LaboratoryOrder:
    annotated = genes_of_branch(known.ontology, term, list(known.rows), known.direct())
    return LaboratoryOrder(plates, controls, tested, annotated, _readable_names(known.names))


def _cache_key(built: BuiltChallenge, methods: TermMethods, labels: VersionLabels) -> str:
    digest = hashlib.sha256(b"".join((*(side.tobytes() for side in labels), repr(methods.expression).encode())))
    return f"methods-{METHODS_VERSION}/{sha256_of(built.release.path / 'SHA256SUMS')}-{digest.hexdigest()}"


def _readable_names(names: GeneNames) -> dict[str, str]:
    """What a laboratory calls each gene, since an id alone finds no strain in a freezer."""
    found: dict[str, list[str]] = {}
    for name, gene, tier in sorted(names.entries, key=lambda entry: (entry[2], entry[0])):
        if name != gene and (tier in READABLE_TIERS or (tier == FILE_SYMBOL and gene not in found)):
            found.setdefault(gene, []).append(name)
    return {gene: ", ".join(own[:2]) for gene, own in found.items()}
