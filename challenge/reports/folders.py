"""Where a finished report or drawing can be read."""

from pathlib import Path

from challenge.challenges.archives import unpacked
from challenge.reports.models import StoredDocument

FOLDER = "report"


def folder_of(document: StoredDocument) -> Path:
    return unpacked(document.archive) / FOLDER
