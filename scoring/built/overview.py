"""A built challenge in numbers, for its organizer."""

from typing import TypedDict

from scoring.built.private import BuiltChallenge


class SetOverview(TypedDict):
    name: str
    blind: bool
    genes: int
    positives: int
    scorable: int


class Overview(TypedDict):
    genes: int
    held_out: int
    terms: int
    categories: list[tuple[str, int]]
    data: list[tuple[str, str]]
    sets: list[SetOverview]


def overview(built: BuiltChallenge) -> Overview:
    release = built.release
    return Overview(
        genes=len(release.genes),
        held_out=len(release.genes) - len(release.training_genes),
        terms=len(release.terms),
        categories=[(name, int(mask.sum())) for name, mask in release.category_masks.items()],
        data=list(release.data_kinds.items()),
        sets=[
            SetOverview(
                name=name,
                blind=truth.blind,
                genes=len(truth.genes),
                positives=len(truth.positives),
                scorable=len(truth.scorable_terms(len(release.terms))),
            )
            for name, truth in built.sets.items()
        ],
    )
