"""Run a method: a shipped one by its name, a function, or a Python file."""

import sys
from collections.abc import Callable
from importlib.util import module_from_spec, spec_from_file_location
from os import PathLike
from pathlib import Path
from typing import Any, overload

from funcarena.arguments import Location, ScoresInMemory
from funcarena.release import Release, open_release
from scoring.errors import InputError
from scoring.methods.catalogue import METHODS, check_settings, run_method

type Method = Location | Callable[..., ScoresInMemory]
FILE_IN_FOLDER = "method.py"


@overload
def predict[Made: ScoresInMemory](
    method: Callable[..., Made], release: Location | Release, **settings: Any
) -> Made: ...
@overload
def predict(method: Location, release: Location | Release, **settings: Any) -> Any: ...
def predict(method: Method, release: Location | Release, **settings: Any) -> Any:
    """Score every gene for every term. The settings go to the method as keyword arguments.

    `method` is a shipped method's name, a function of a release, or a Python file that defines `predict(release)`.
    A shipped method gives an array of genes × terms.

    >>> import funcarena
    >>> release = funcarena.example().release
    >>> funcarena.predict("guilt-by-association", release, data="interactions").shape == release.shape
    True
    >>> def any_neighbour(release, data):
    ...     return (release.data[data] @ release.labels).sign().toarray()
    >>> print(funcarena.predict(any_neighbour, release, data="interactions").max())
    1.0
    """
    found, opened = find_method(method), open_release(release)
    if isinstance(found, str):
        return run_method(found, opened.indexed, **settings)
    check_settings(method_name(method), found, settings)
    scores: ScoresInMemory | None = found(opened, **settings)
    if scores is None:
        raise InputError(f"{method_name(method)} returned nothing; it must return scores for genes × terms")
    return scores


def find_method(method: Method) -> str | Callable[..., ScoresInMemory]:
    """A shipped method's name, or the function."""
    if callable(method) or (isinstance(method, str) and method in METHODS):
        return method
    if not isinstance(method, str | PathLike):
        raise InputError(f"a method is a function of a release, a name or a Python file, not {type(method).__name__}")
    path = Path(method)
    if path.suffix != ".py" and not path.is_dir():
        raise InputError(f"there is no method {str(method)!r}; choose from {', '.join(METHODS)}, or name a .py file")
    return _load(path / FILE_IN_FOLDER if path.is_dir() else path)


def method_name(method: Method) -> str:
    if isinstance(method, str | PathLike):
        return Path(method).absolute().name.removesuffix(".py")
    return str(getattr(method, "__name__", "method")).strip("<>")


def _load(path: Path) -> Callable[..., ScoresInMemory]:
    spec = spec_from_file_location(f"funcarena_method_{path.stem}", path)
    if not (path.is_file() and spec and spec.loader):
        raise InputError("there is no such Python file", path)
    # So that it can import the files beside it. Last, so that none of those replaces a library.
    if (folder := str(path.resolve().parent)) not in sys.path:
        sys.path.append(folder)
    module = sys.modules[spec.name] = module_from_spec(spec)
    try:
        spec.loader.exec_module(module)
    except SyntaxError as error:
        raise InputError(error.msg, error.filename, error.lineno) from None
    if not callable(getattr(module, "predict", None)):
        raise InputError("this defines no function predict(release), which returns the scores", path)
    function: Callable[..., ScoresInMemory] = module.predict
    return function
