"""The evidence codes behind each evaluation set."""

from collections import Counter

import numpy as np

from scoring.built.private import POSITIVE, BuiltChallenge
from scoring.core.sets import EvaluationSet, SetKind
from scoring.documents.document import Document
from scoring.formats.tables import read_columns
from scoring.report import charts

CAPTION = (
    "The share of each set's positive pairs, after propagation, that each evidence code supports. A pair with "
    "several codes counts under each, so a set's shares can sum to over 100%. Sets that rest on different kinds of "
    "evidence pose different tasks."
)


def write_codes(document: Document, built: BuiltChallenge, judged: EvaluationSet) -> None:
    document.section("Evidence codes")
    sizes, counts = {}, {}
    for name, truth in built.sets.items():
        if truth is judged or truth.kind in (SetKind.HELD_OUT, SetKind.PROSPECTIVE):
            rows = zip(*read_columns(built.set_file(name), "status", "evidence"), strict=True)
            sizes[name] = max(len(truth.positives), 1)
            counts[name] = Counter(
                code or "none given" for status, codes in rows if status == POSITIVE for code in codes.split("|")
            )
    if all(truth.kind != SetKind.PROSPECTIVE for truth in built.sets.values()):
        document.note(f"This challenge has no prospective set to put beside the {judged.name} one.")
    codes = [code for code, _ in sum(counts.values(), Counter[str]()).most_common()]
    with document.figure("evidence-codes", "Evidence behind the annotations", CAPTION, 2.6) as figure:
        axes = figure.subplots()
        bars = [
            axes.bar(
                charts.dodged(place, len(counts), len(codes)),
                100 * np.array([own[code] for code in codes]) / sizes[name],
                0.8 / len(counts),
            )
            for place, (name, own) in enumerate(counts.items())
        ]
        axes.set_xticks(range(len(codes)), codes)
        axes.set(xlim=(-0.6, max(len(codes), 4) - 0.4), xlabel="Evidence code", ylabel="Positive pairs (%)")
        axes.legend(bars, list(counts))
    table = ((code, name, own[code], own[code] / sizes[name]) for code in codes for name, own in counts.items())
    document.table("evidence-codes", "Positive pairs by evidence code", ("code", "set", "pairs", "share"), table)
