"""The shipped methods by name. Their modules load only when one is run."""

from collections.abc import Callable, Mapping
from importlib import import_module
from typing import Any, NamedTuple
lazy from inspect import signature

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


def run_method(name: str, release: Release, data: str | None = None, **settings: Any) -> Floats:
    if name not in METHODS:
        raise InputError(f"there is no method {name!r}; choose from {', '.join(METHODS)}")
    if name == GUILT and data not in release.data_kinds:
        raise InputError(f"{GUILT} needs --data, or data= in Python, with one of {', '.join(release.data_kinds)}")
    if data is not None:
        settings["data"] = data
    predict = import_module(f"scoring.methods.{METHODS[name].module}").predict
    check_settings(name, predict, settings)
    scores: Floats = predict(release, **settings)
    return scores


def check_settings(name: str, predict: Callable[..., object], settings: Mapping[str, Any]) -> None:
    """Before the call, since a TypeError from the call itself may as well be a bug in the method."""
    takes = signature(predict)
    try:
        takes.bind(None, **settings)
    except TypeError as error:
        offered = ", ".join(list(takes.parameters)[1:]) or "none"
        raise InputError(f"{name}: {error}. A method takes a release, then its settings (here: {offered})") from None
