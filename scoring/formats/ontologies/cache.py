"""Keep parsed ontologies between runs. An entry that is stale or damaged in any way is made again."""

import hashlib
import json
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import numpy as np

from scoring.core.ontology import Ontology
from scoring.files import sha256_of, whole_or_nothing
from scoring.formats.text import leading_bytes

MOST_ENTRIES = 20
SEAL_BYTES = 32


def cached(path: Path, folder: Path, parse: Callable[[Path], Ontology]) -> Ontology:
    leading_bytes(path)
    key = _key(path)
    entry = folder / f"{key}.branches"
    with suppress(OSError):
        content = entry.read_bytes()
        if content[:SEAL_BYTES] == _seal(key, content[SEAL_BYTES:]):
            return _unpacked(content[SEAL_BYTES:])
    ontology = parse(path)
    # A folder that cannot be written only costs time. A file that changed meanwhile must not be kept.
    with suppress(OSError):
        if _key(path) == key:
            payload = _packed(ontology)
            with whole_or_nothing(entry) as draft:
                draft.write_bytes(_seal(key, payload) + payload)
            for old in sorted(folder.glob("*.branches"), key=lambda one: -one.stat().st_mtime)[MOST_ENTRIES:]:
                old.unlink()
    return ontology


def _key(path: Path) -> str:
    """Of the file's content and of the code that reads it, so neither a date nor a version number is trusted."""
    here = Path(__file__)
    code = [here, here.with_name("read.py"), here.parents[2] / "core/ontology.py", here.parents[1] / "text.py"]
    code += sorted(here.parent.glob("stanzas/*.py"))
    return hashlib.sha256("".join(map(sha256_of, [path, *code])).encode()).hexdigest()


def _seal(key: str, payload: bytes) -> bytes:
    return hashlib.sha256(key.encode() + payload).digest()


def _packed(ontology: Ontology) -> bytes:
    """A line of JSON, then the links end to end."""
    head = [ontology.ids, ontology.titles, ontology.sizes, ontology.merged, ontology.replaced, len(ontology.is_a)]
    return json.dumps(head).encode() + b"\n" + np.vstack([ontology.is_a, ontology.part_of]).astype("<i4").tobytes()


def _unpacked(payload: bytes) -> Ontology:
    head, _, numbers = payload.partition(b"\n")
    ids, titles, sizes, merged, replaced, is_a_count = json.loads(head)
    links = np.frombuffer(numbers, "<i4").astype(np.int64).reshape(-1, 2)
    return Ontology(ids, titles, sizes, merged, replaced, links[:is_a_count], links[is_a_count:])
