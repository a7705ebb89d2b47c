"""Make a challenge's report under its own rules of evidence. The command line and the site both come through here."""

from collections.abc import Callable, Sequence
from pathlib import Path

from anonymize.config import AnnotationRules
from scoring.built.private import BuiltChallenge
from scoring.core.arrays import Floats
from scoring.core.sets import SetKind
from scoring.report.entries import ReportEntry
from scoring.report.make import make_report


def report_on(
    built: BuiltChallenge,
    entries: Sequence[ReportEntry],
    folder: Path,
    progress: Callable[[str], None] = lambda step: None,
    judged: str = SetKind.HELD_OUT,
) -> Floats:
    """`judged` names the set that the analyses are about. Returns the unified, calibrated scores as genes × terms."""
    codes = AnnotationRules(**built.manifest["annotations"]).kept_codes()
    return make_report(built, codes, entries, folder, progress, judged)
