"""A study's files in storage."""

import json
import os
import secrets
import shutil
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from functools import partial
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
from django.core.files import File
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.db import transaction

from challenge.uploads.services import plain_file_name
from scoring.errors import InputError
from scoring.standards.findings import Findings, Table
from scoring.standards.standard import Standard

Source = list[str]
"""An uploaded file's own name, and its stored one."""


def store_upload(file: "File[Any]") -> Source:
    name = plain_file_name(str(file.name))[-60:]
    return [name, default_storage.save(_new_name(""), file)]


@contextmanager
def local_copy(source: Source) -> Iterator[Path]:
    """An error inside the block names the file as its sender did."""
    name, stored_name = source
    with TemporaryDirectory() as scratch:
        path = Path(scratch, name)
        with default_storage.open(stored_name) as stored, path.open("wb") as copy:
            shutil.copyfileobj(stored, copy)
        try:
            yield path
        except InputError as error:
            raise InputError(str(error).replace(f"{scratch}{os.sep}", "")) from None


def store_standard(standard: Standard) -> str:
    tiers = [(name, sorted(genes)) for name, genes in standard.tiers.items()]
    return _store_json([tiers, sorted(standard.negatives), sorted(standard.withheld)])


def load_standard(stored_name: str) -> Standard:
    tiers, negatives, withheld = _load_json(stored_name)
    return Standard({name: frozenset(genes) for name, genes in tiers}, frozenset(negatives), frozenset(withheld))


def store_tables(tables: Mapping[str, Table]) -> dict[str, str]:
    return {name: _store_json(table) for name, table in tables.items()}


def load_table(stored_name: str) -> Table:
    return Table(*_load_json(stored_name))


def store_figures(findings: Findings) -> dict[str, str]:
    stored = {}
    with TemporaryDirectory() as scratch:
        for name, draw in findings.figures.items():
            draw(Path(scratch, name))
        for path in sorted(Path(scratch).iterdir()):
            stored[path.name] = default_storage.save(_new_name(path.suffix), ContentFile(path.read_bytes()))
    return stored


def discard(stored_names: Iterable[str]) -> None:
    for name in stored_names:
        transaction.on_commit(partial(default_storage.delete, name))


def remembered(key: str, compute: Callable[[], Mapping[str, Any]]) -> Mapping[str, Any]:
    """Arrays that are costly to work out, and that the key alone determines."""
    name = f"studies/derived/{key}.npz"
    if default_storage.exists(name):
        with default_storage.open(name) as file, np.load(file, allow_pickle=False) as stored:
            return dict(stored)
    arrays, content = compute(), BytesIO()
    np.savez(content, **arrays)
    default_storage.save(name, File(content))
    return arrays


def _new_name(ending: str) -> str:
    return f"studies/{secrets.token_hex(16)}{ending}"


def _store_json(value: object) -> str:
    return default_storage.save(_new_name(".json"), ContentFile(json.dumps(value, allow_nan=False).encode()))


def _load_json(stored_name: str) -> Any:
    with default_storage.open(stored_name) as file:
        return json.load(file)
