"""The shipped methods by name. Their modules load only when one is run."""

from importlib import import_module
from typing import NamedTuple

from scoring.errors import InputError
lazy from scoring.built.release import Release
lazy from scoring.core.arrays import Floats


class Method(NamedTuple):
    title: str
    summary: str
    module: str


GUILT = "guilt-by-association"
METHODS = {
    "straw-man": Method("Straw man", "Naive Bayes on the property data sets.", "straw_man"),
    "labels-only": Method("Labels only", "Co-occurrence of released annotations; no genomic data.", "labels_only"),
    GUILT: Method("Guilt by association", "Annotated neighbours in one data set.", "guilt"),
    "diffusion": Method("Label diffusion", "Labels spread over networks and shared properties.", "diffusion"),
    "kernel-ridge": Method("Kernel ridge", "A scikit-learn model on all the data.", "kernel_ridge"),
}
CONTROLS = ("straw-man", "labels-only")


def run_method(name: str, release: Release, data: str | None = None) -> Floats:
    if name not in METHODS:
        raise InputError(f"there is no method {name!r}; choose from {', '.join(METHODS)}")
    if name == GUILT and data not in release.data_kinds:
        raise InputError(f"{GUILT} needs --data with one of {', '.join(release.data_kinds)}")
    if name != GUILT and data is not None:
        raise InputError(f"--data goes only with {GUILT}")
    predict = import_module(f"scoring.methods.{METHODS[name].module}").predict
    scores: Floats = predict(release) if data is None else predict(release, data=data)
    return scores
