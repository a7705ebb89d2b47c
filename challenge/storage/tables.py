"""Tables and arrays that analyses make."""

from collections.abc import Callable, Mapping
from io import BytesIO
from typing import Any

import numpy as np
from django.core.files import File
from django.core.files.storage import default_storage

from challenge.storage.files import load_json, store_anew, store_json
from scoring.formats.tables import OutputTable

FOLDER = "studies"
REMEMBERED = f"{FOLDER}/derived"


def store_tables(tables: Mapping[str, OutputTable]) -> dict[str, str]:
    return {name: store_json(FOLDER, table) for name, table in tables.items()}


def load_table(stored_name: str) -> OutputTable:
    return OutputTable(*load_json(stored_name))


def store_arrays(arrays: Mapping[str, Any]) -> str:
    return store_anew(FOLDER, _packed(arrays), ".npz")


def remembered(key: str, compute: Callable[[], Mapping[str, Any]]) -> Mapping[str, Any]:
    """Arrays that are costly to work out, and that the key alone determines.

    A key holds no row number: after a restore, the same storage may see that number given out again.
    """
    name = f"{REMEMBERED}/{key}.npz"
    if default_storage.exists(name):
        return load_arrays(name)
    default_storage.save(name, _packed(arrays := compute()))
    return arrays


def _packed(arrays: Mapping[str, Any]) -> File[Any]:
    np.savez(content := BytesIO(), **arrays)
    return File(content)


def load_arrays(stored_name: str) -> dict[str, Any]:
    with default_storage.open(stored_name) as file, np.load(file, allow_pickle=False) as arrays:
        return dict(arrays)
