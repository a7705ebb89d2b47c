"""Tell whether a build's inputs have changed. Moving or repacking a file is no change."""

import hashlib
from pathlib import Path

from pydantic import BaseModel

from anonymize.config import Config
from scoring.formats.text import leading_bytes, read_blocks
from scoring.formats.workbooks import is_workbook


def fingerprint(value: object) -> str:
    digest = hashlib.sha256()
    if isinstance(value, Path) and is_workbook(value, leading_bytes(value)):
        digest.update(value.read_bytes())
    elif isinstance(value, Path):
        for block in read_blocks(value):
            digest.update(block.data)
    elif isinstance(value, BaseModel):
        # Keys at their default are left out, so that adding a key later changes no fingerprint.
        for key, part in sorted(value):
            if part != type(value).model_fields[key].default:
                digest.update(f"{key}={fingerprint(part)}".encode())
    else:
        digest.update(repr(value).encode())
    return digest.hexdigest()


def training_fingerprints(config: Config) -> dict[str, str]:
    inputs = {key: getattr(config, key) for key in ("ontology", "annotations", "identifiers", "split", "terms")}
    inputs |= {f"data set {data.name}": data for data in config.data}
    return {name: fingerprint(value) for name, value in inputs.items()}
