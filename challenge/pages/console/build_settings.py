"""Read a build's stored challenge.toml back."""

import re
import tomllib
from contextlib import suppress
from typing import Any

import tomli_w

from challenge.challenges.models import Build
from challenge.storage.files import local_copy
from challenge.workflows.builds import SETTINGS_FILE
from scoring.errors import InputError
from scoring.formats.text import read_lines

FORM_KEYS = ["title", "ontology", "annotations", "split", "terms", "ranking", "data"]


def settings_text(build: Build) -> str:
    """Empty for a failed build whose settings are no text at all."""
    with suppress(InputError), local_copy(SETTINGS_FILE, build.sources[SETTINGS_FILE]) as path:
        return "\n".join(line for _, line in read_lines(path))
    return ""


def form_settings(build: Build) -> dict[str, Any] | None:
    """Its settings, if the build form can show all of them and would write them back as they are."""
    text = settings_text(build)
    with suppress(tomllib.TOMLDecodeError, KeyError, TypeError):
        settings = tomllib.loads(text)
        shape = [sorted(settings[key]) for key in ("annotations", "split", "terms", "ranking")]
        if (
            settings.keys() - {"identifiers"} == set(FORM_KEYS)
            and shape == [["evidence", "file", "gene"], ["held_out", "live"], ["bins"], ["by"]]
            and all(sorted(data) == ["file", "kind", "name"] for data in settings["data"])
            and tomli_w.dumps(settings).strip() == text.strip()
        ):
            return settings
    return None


def named_files(settings: object) -> set[str]:
    """The file name that each text in the settings would stand for."""
    if isinstance(settings, str):
        return {re.split(r"[\\/]", settings)[-1]}
    parts = settings.values() if isinstance(settings, dict) else settings if isinstance(settings, list) else ()
    return {name for part in parts for name in named_files(part)}
