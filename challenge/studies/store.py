"""A study's files in storage."""

from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from django.core.files import File
from django.core.files.base import ContentFile

from challenge.storage.files import load_json, own_name, store_anew, store_json
from challenge.storage.tables import FOLDER
from scoring.core.standard import Standard
from scoring.documents.document import Document

Source = list[str]
"""An uploaded file's own name, and its stored one."""


def store_upload(file: File[Any]) -> Source:
    return [own_name(file), store_anew(FOLDER, file)]


def store_standard(standard: Standard) -> str:
    tiers = [(name, sorted(genes)) for name, genes in standard.tiers.items()]
    return store_json(FOLDER, [tiers, sorted(standard.negatives), sorted(standard.withheld)])


def load_standard(stored_name: str) -> Standard:
    tiers, negatives, withheld = load_json(stored_name)
    return Standard({name: frozenset(genes) for name, genes in tiers}, frozenset(negatives), frozenset(withheld))


def store_figures(findings: Document) -> dict[str, str]:
    stored = {}
    with TemporaryDirectory() as scratch:
        for name, draw in findings.figures.items():
            draw(Path(scratch, name))
        for path in sorted(Path(scratch).iterdir()):
            stored[path.name] = store_anew(FOLDER, ContentFile(path.read_bytes()), path.suffix)
    return stored
