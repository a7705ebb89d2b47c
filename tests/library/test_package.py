import doctest
import pkgutil
import subprocess
import sys
from importlib import import_module
from pathlib import Path

import numpy as np
import pytest

import funcarena

MODULES = [module.name for module in pkgutil.iter_modules(funcarena.__path__) if module.name != "__main__"]


def loaded_by(code, *arguments):
    program = f"import atexit, sys; atexit.register(lambda: print(*sys.modules)); {code}"
    output = subprocess.check_output([sys.executable, "-c", program, *map(str, arguments)], text=True)
    return set(output.splitlines()[-1].split())


def test_importing_loads_nothing_heavy():
    assert not {"django", "numpy", "pandas", "click", "httpx"} & loaded_by("import funcarena")


@pytest.mark.parametrize(
    "arguments", ["score {0} {1}/a.npy --out {1}", "cross-validate labels-only {0} --folds 2 --out {1}"]
)
def test_commands_load_neither_pandas_nor_django(built, entries, tmp_path, arguments):
    np.save(tmp_path / "a.npy", entries["diffusion"])
    loaded = loaded_by("from funcarena.cli.main import main; main()", *arguments.format(built.path, tmp_path).split())
    assert {"numpy", "pandas", "django", "matplotlib"} & loaded == {"numpy"}


def test_no_module_hides_a_public_name():
    assert not set(MODULES) & set(funcarena.__all__)


def test_the_reference_has_every_public_name():
    reference = (Path(__file__).parents[2] / "docs/library.md").read_text()
    for name in funcarena.__all__:
        assert getattr(funcarena, name).__name__ in reference


def test_the_examples_in_docstrings_run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    modules = [funcarena, *(import_module(f"funcarena.{name}") for name in (*MODULES, "client.participant"))]
    outcomes = [doctest.testmod(module) for module in modules]
    assert sum(outcome.failed for outcome in outcomes) == 0
    assert sum(outcome.attempted for outcome in outcomes) > 40
