"""A study's files in storage."""

from collections.abc import Callable, Mapping
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
from django.core.files import File
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage

from challenge.challenges.archives import open_built
from challenge.challenges.models import Challenge
from challenge.storage.files import load_json, own_name, store_anew, store_json, stored_names
from scoring.core.standard import Standard
from scoring.documents.document import Document
from scoring.files import sha256_of
from scoring.formats.tables import OutputTable
from scoring.robustness.pairs import PairOrders

FOLDER = "studies"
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


def store_tables(tables: Mapping[str, OutputTable]) -> dict[str, str]:
    return {name: store_json(FOLDER, table) for name, table in tables.items()}


def load_table(stored_name: str) -> OutputTable:
    return OutputTable(*load_json(stored_name))


def store_figures(findings: Document) -> dict[str, str]:
    stored = {}
    with TemporaryDirectory() as scratch:
        for name, draw in findings.figures.items():
            draw(Path(scratch, name))
        for path in sorted(Path(scratch).iterdir()):
            stored[path.name] = store_anew(FOLDER, ContentFile(path.read_bytes()), path.suffix)
    return stored


def store_pairs(pairs: PairOrders) -> str:
    return store_anew(FOLDER, _packed({"entries": pairs.entries, "kept": pairs.kept}), ".npz")


def load_pairs(stored_name: str) -> PairOrders:
    arrays = _load_arrays(stored_name)
    return PairOrders(arrays["entries"].tolist(), arrays["kept"])


def remembered(key: str, compute: Callable[[], Mapping[str, Any]]) -> Mapping[str, Any]:
    """Arrays that are costly to work out, and that the key alone determines.

    A key holds no row number: after a restore, the same storage may see that number given out again.
    """
    name = f"{FOLDER}/derived/{key}.npz"
    if default_storage.exists(name):
        return _load_arrays(name)
    default_storage.save(name, _packed(arrays := compute()))
    return arrays


def remembered_for(challenge: Challenge) -> list[str]:
    """The stored names of what was worked out from its release or its uploads."""
    if not challenge.build:
        return []
    release_hash = sha256_of(open_built(challenge).release.path / "SHA256SUMS")
    keys = {release_hash, *map(str, challenge.submissions.values_list("upload", flat=True))}
    return [name for name in stored_names(f"{FOLDER}/derived") if any(key in name for key in keys)]


def _packed(arrays: Mapping[str, Any]) -> File[Any]:
    np.savez(content := BytesIO(), **arrays)
    return File(content)


def _load_arrays(stored_name: str) -> dict[str, Any]:
    with default_storage.open(stored_name) as file, np.load(file, allow_pickle=False) as arrays:
        return dict(arrays)
