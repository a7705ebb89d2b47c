"""Read a whole built challenge: the release together with the private mapping and truth."""

import hashlib
import json
from collections.abc import Iterable
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple, NotRequired, TypedDict

import numpy as np

from scoring.built.release import Release
from scoring.core.arrays import Pairs
from scoring.core.axis import Axis
from scoring.core.sets import EvaluationSet, SetKind
from scoring.core.standard import Standard
from scoring.errors import InputError
from scoring.files import whole_or_nothing
from scoring.formats.account import Account
from scoring.formats.standards import read_standard
from scoring.formats.tables import REPEATED_TEXT, read_columns, read_table

FORMAT_VERSION = 1
POSITIVE, LEFT_OUT = "positive", "left-out"
STATUSES = Axis([POSITIVE, LEFT_OUT])


class SetRecord(TypedDict):
    name: str
    kind: str
    blind: bool
    fingerprint: str
    """Of the files and settings that a prospective set came from."""


class AttachedStandard(NamedTuple):
    term: str
    standard: Standard
    """Its genes go by their real ids."""


class Manifest(TypedDict):
    format: int
    secret: str
    """The key behind the aliases and the split."""
    fingerprints: dict[str, str]
    """Of each training input, so that a second build can tell whether it changed."""
    annotations: dict[str, Any]
    """The evidence and gene settings, which later snapshots inherit."""
    sets: list[SetRecord]
    accounts: list[dict[str, Any]]
    leak_scan: dict[str, int]
    standards: NotRequired[dict[str, str]]
    """The term of each gold standard, by name."""


class BuiltChallenge:
    def __init__(self, path: Path) -> None:
        self.path, self.private = path, path / "private"
        try:
            self.manifest: Manifest = json.loads((self.private / "manifest.json").read_text("utf-8"))
            version = self.manifest["format"]
        except OSError, ValueError, KeyError, TypeError:
            cause = "this is not a built challenge: it needs the release/ and private/ that a build writes"
            raise InputError(cause, path) from None
        if version != FORMAT_VERSION:
            raise InputError(f"format {version} comes from a newer FuncArena; upgrade to open it", path)
        self.release = Release(path / "release")

    @cached_property
    def sets(self) -> dict[str, EvaluationSet]:
        """Every evaluation set by name, the training set last."""
        sets = [*map(self._read_set, self.manifest["sets"]), self.release.training_set()]
        return {truth.name: truth for truth in sets}

    @cached_property
    def standards(self) -> dict[str, AttachedStandard]:
        """The gold standards by name. Each is about one term, so none is among `sets` or has a leaderboard."""
        return {
            name: AttachedStandard(term, read_standard(Account(name, standard_file(self.private, name))))
            for name, term in self.manifest.get("standards", {}).items()
        }

    @cached_property
    def _gene_columns(self) -> list[list[str]]:
        path = self.private / "genes.tsv"
        aliases, ids, splits = read_columns(path, "gene", "id", "split")
        if aliases != self.release.genes.names:
            raise InputError("these are not the genes of the release beside it", path)
        return [ids, splits]

    @property
    def gene_ids(self) -> list[str]:
        return self._gene_columns[0]

    def real_data_names(self, data: str, labels: Iterable[str]) -> list[str]:
        """What the source called these properties or columns of a data set."""
        rows = zip(*read_columns(self.private / "data_names.tsv", "data", "label", "name"), strict=True)
        real = {label: name for own, label, name in rows if own == data}
        return [real.get(label, label) for label in labels]

    def set_file(self, name: str) -> Path:
        return set_file(self.private, name)

    def truth_hash(self, name: str, salt: str) -> str:
        """What `(printf SALT; cat genes.tsv SET.tsv) | sha256sum` gives."""
        truth = (self.private / "genes.tsv").read_bytes() + self.set_file(name).read_bytes()
        return hashlib.sha256(salt.encode() + truth).hexdigest()

    def _read_set(self, record: SetRecord) -> EvaluationSet:
        path, kind = self.set_file(record["name"]), SetKind(record["kind"])
        table = read_table(path, ("gene", "term", "status"), REPEATED_TEXT)
        genes, terms = self.release.positions(table, path)
        positive = STATUSES.column_positions(table["status"]) == STATUSES.position(POSITIVE)
        if kind == SetKind.PROSPECTIVE:
            members = np.flatnonzero(np.bincount(genes[positive]))
        else:
            members = np.flatnonzero([split == kind for split in self._gene_columns[1]])
        positives, left_out = (Pairs.of(genes[rows], terms[rows]) for rows in (positive, ~positive))
        return EvaluationSet(record["name"], kind, members, positives, left_out, record["blind"])


def set_file(private: Path, name: str) -> Path:
    return private / "sets" / f"{name}.tsv"


def standard_file(private: Path, name: str) -> Path:
    return private / "standards" / f"{name}.tsv"


def write_manifest(private: Path, manifest: Manifest) -> None:
    with whole_or_nothing(private / "manifest.json") as draft:
        draft.write_text(json.dumps(manifest, indent=1) + "\n", "utf-8")
