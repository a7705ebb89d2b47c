"""Keep parsed ontologies between runs. An entry that is stale or damaged in any way is made again."""

import hashlib
import json
from contextlib import suppress
from pathlib import Path

import numpy as np

from scoring.core.branches import Branch, Branches
from scoring.core.graph import Graph
from scoring.files import sha256_of, whole_or_nothing
from scoring.formats.ontologies.branches import read_branches
from scoring.formats.text import leading_bytes

MOST_ENTRIES = 20
SEAL_BYTES = 32


def cached_branches(path: Path, folder: Path) -> Branches:
    leading_bytes(path)
    key = _key(path)
    entry = folder / f"{key}.branches"
    with suppress(OSError):
        content = entry.read_bytes()
        if content[:SEAL_BYTES] == _seal(key, content[SEAL_BYTES:]):
            return _unpacked(content[SEAL_BYTES:])
    branches = read_branches(path)
    # A folder that cannot be written only costs time. A file that changed meanwhile must not be kept.
    with suppress(OSError):
        if _key(path) == key:
            payload = _packed(branches)
            with whole_or_nothing(entry) as draft:
                draft.write_bytes(_seal(key, payload) + payload)
            for old in sorted(folder.glob("*.branches"), key=lambda one: -one.stat().st_mtime)[MOST_ENTRIES:]:
                old.unlink()
    return branches


def _key(path: Path) -> str:
    """Of the file's content and of the code that reads it, so neither a date nor a version number is trusted."""
    here = Path(__file__)
    code = [here, here.with_name("branches.py"), here.parents[2] / "core/branches.py", here.parents[1] / "text.py"]
    code += sorted(here.parent.glob("stanzas/*.py"))
    return hashlib.sha256("".join(map(sha256_of, [path, *code])).encode()).hexdigest()


def _seal(key: str, payload: bytes) -> bytes:
    return hashlib.sha256(key.encode() + payload).digest()


def _packed(branches: Branches) -> bytes:
    """A line of JSON, then all the arrays end to end."""
    arrays = [branches.alt_terms]
    arrays += [ends for _, _, graph in branches.branches for ends in (graph.children, graph.parents)]
    outline = [(namespace, first, graph.size) for namespace, first, graph in branches.branches]
    head = json.dumps([branches.ids, branches.alt_ids, outline, list(map(len, arrays))])
    return head.encode() + b"\n" + np.concatenate(arrays).astype("<i4").tobytes()


def _unpacked(payload: bytes) -> Branches:
    head, _, numbers = payload.partition(b"\n")
    ids, alt_ids, outline, lengths = json.loads(head)
    arrays = iter(np.split(np.frombuffer(numbers, "<i4").astype(np.int64), np.cumsum(lengths)))
    alt_terms = next(arrays)
    branches = [Branch(name, first, Graph(size, next(arrays), next(arrays))) for name, first, size in outline]
    return Branches(ids, alt_ids, alt_terms, branches)
