"""challenge.toml. docs/building.md describes every key."""

import re
import tomllib
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import (
    AfterValidator,
    BaseModel,
    ConfigDict,
    Field,
    ValidationError,
    ValidationInfo,
    field_validator,
    model_validator,
)

from scoring.core.sets import SetKind
from scoring.errors import InputError
from scoring.formats.annotations import EVIDENCE_CODES, EXPERIMENTAL, NO_EVIDENCE_COLUMN
from scoring.formats.text import read_lines
from scoring.measures.names import RANKINGS, WINS, ZTest

MOST_PROBLEMS = 3


def _locate(file: Path, info: ValidationInfo) -> Path:
    assert info.context is not None
    located: Path = info.context["locate"](file)
    if not located.is_file():
        raise ValueError(f"there is no file {file}")
    return located


def _check_name(name: str) -> str:
    if not re.fullmatch(r"[A-Za-z0-9][A-Za-z0-9_.-]{0,49}", name):
        raise ValueError("a name becomes a file name: use up to 50 letters, digits, '-', '_' and '.'")
    return name


SourceFile = Annotated[Path, AfterValidator(_locate)]
Name = Annotated[str, AfterValidator(_check_name)]


class Section(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, coerce_numbers_to_str=True)


class EvidenceFilter(Section):
    exclude_evidence: list[str] = ["IEA", "ND"]
    evidence: Literal["any", "experimental"] = "any"

    @field_validator("exclude_evidence")
    @classmethod
    def _known_codes(cls, codes: list[str]) -> list[str]:
        codes = sorted({code.upper() for code in codes})
        if unknown := set(codes) - EVIDENCE_CODES:
            raise ValueError(f"{min(unknown)} is not an evidence code")
        return codes

    def kept_codes(self) -> frozenset[str]:
        allowed = EXPERIMENTAL if self.evidence == "experimental" else EVIDENCE_CODES | {NO_EVIDENCE_COLUMN}
        return frozenset(allowed - set(self.exclude_evidence))


class AnnotationRules(EvidenceFilter):
    gene: Literal["id", "symbol"] = "id"


class Annotations(AnnotationRules):
    file: SourceFile


class Identifiers(Section):
    file: SourceFile
    columns: list[Annotated[int, Field(ge=1)] | str] | None = Field(default=None, min_length=1)


class Split(Section):
    held_out: float = Field(default=0.1, ge=0, lt=1)
    live: float = Field(default=0, ge=0, lt=1)
    seed: int | str | None = None


class Terms(Section):
    bins: list[Annotated[int, Field(ge=1)]] = Field(default=[3, 11, 31, 101, 301], min_length=2)

    @field_validator("bins")
    @classmethod
    def _rising(cls, bins: list[int]) -> list[int]:
        if any(low >= high for low, high in pairwise(bins)):
            raise ValueError("each number must be larger than the one before")
        return bins


class DataSet(Section):
    name: Name
    kind: Literal["network", "properties", "matrix"]
    file: SourceFile
    keep_names: bool = False


class Snapshot(EvidenceFilter):
    """A later state of the annotations. Evidence keys that it does not set are the challenge's."""

    name: Name
    file: SourceFile
    ontology: SourceFile | None = None
    baseline: SourceFile | None = None
    surely_later: bool = False

    @field_validator("name")
    @classmethod
    def _not_reserved(cls, name: str) -> str:
        if name.lower() in (SetKind.HELD_OUT, SetKind.LIVE, SetKind.TRAINING):
            raise ValueError(f"{name} is the name of a built-in evaluation set")
        return name

    def rules(self, inherited: AnnotationRules) -> AnnotationRules:
        return inherited.model_copy(
            update=self.model_dump(include=set(EvidenceFilter.model_fields), exclude_unset=True)
        )


class GoldStandard(Section):
    name: Name
    term: str
    file: SourceFile


class Ranking(Section):
    by: str = WINS
    test: ZTest = "pooled"

    @field_validator("by")
    @classmethod
    def _known_measure(cls, by: str) -> str:
        if by.lower() not in RANKINGS:
            raise ValueError(f"use one of {', '.join(RANKINGS)}")
        return by.lower()


class Config(Section):
    title: str = Field(min_length=1, max_length=200)
    ontology: SourceFile
    annotations: Annotations
    identifiers: Identifiers | None = None
    practice: bool = False
    split: Split = Split()
    terms: Terms = Terms()
    ranking: Ranking = Ranking()
    data: list[DataSet] = []
    prospective: list[Snapshot] = []
    standard: list[GoldStandard] = []

    @field_validator("data", "prospective", "standard")
    @classmethod
    def _distinct_names(cls, sections: list[Any]) -> list[Any]:
        names = [section.name.lower() for section in sections]
        if repeated := [name for name in names if names.count(name) > 1]:
            raise ValueError(f"the name {repeated[0]} is used twice")
        return sections

    @model_validator(mode="after")
    def _practice_has_genes(self) -> Self:
        if self.practice and not self.identifiers:
            raise ValueError("practice = true needs the release's genes.tsv as identifiers.file")
        return self

    @property
    def rules(self) -> AnnotationRules:
        return AnnotationRules(**self.annotations.model_dump(exclude={"file"}))


def read_config(path: Path, *, confined: bool = False) -> Config:
    """With `confined`, only the last part of each path counts, so no file outside the folder is read."""
    lines = dict(read_lines(path))
    try:
        settings = tomllib.loads("\n".join(lines.values()))
        return validate(Config, settings, path.parent, confined=confined)
    except tomllib.TOMLDecodeError as error:
        raise InputError(f"this is not valid TOML: {error}", path) from None
    except ValidationError as error:
        problem = error.errors()[0]
        raise InputError(describe(error), path, _line_of(problem["loc"], lines)) from None


def validate[Model: Section](
    model: type[Model], settings: dict[str, Any], folder: Path, *, confined: bool = False
) -> Model:
    meanings: dict[str, Path] = {}

    def locate(file: Path) -> Path:
        if not confined:
            return folder / file
        name = re.split(r"[\\/]", str(file))[-1]
        if meanings.setdefault(name, file) != file:
            raise ValueError(f"{file} and {meanings[name]} have the same file name; rename one")
        return folder / name

    return model.model_validate(settings, context={"locate": locate})


def describe(error: ValidationError) -> str:
    # An unknown key comes first: it is usually the misspelling of one that is reported as missing.
    problems = sorted(error.errors(), key=lambda problem: problem["type"] != "extra_forbidden")
    causes = {"extra_forbidden": "unknown key", "missing": "this key is required"}
    listed = "; ".join(
        f"{'.'.join(_keys(problem['loc']))}: "
        f"{causes.get(problem['type'], problem['msg'].removeprefix('Value error, '))}".removeprefix(": ")
        for problem in problems[:MOST_PROBLEMS]
    )
    return f"{listed}; and {len(problems) - MOST_PROBLEMS} more" if len(problems) > MOST_PROBLEMS else listed


def _keys(location: tuple[int | str, ...]) -> Iterator[str]:
    return (f"#{part + 1}" if isinstance(part, int) else part for part in location)


def _line_of(location: tuple[int | str, ...], lines: dict[int, str]) -> int | None:
    """The line of a key, or of the nearest table that should hold it. tomllib keeps no positions."""
    found = 0
    for key, following in pairwise((*location, None)):
        if isinstance(key, str):
            pattern = re.compile(rf"\s*\[*\s*{re.escape(key)}\s*[]=.]")
            matches = [number for number, text in lines.items() if number > found and pattern.match(text)]
            repeat = following if isinstance(following, int) and following < len(matches) else 0
            found = matches[repeat] if matches else found
    return found or None
