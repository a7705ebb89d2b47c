"""The release's README, its practice settings, its terms' hierarchy and its checksums."""

from pathlib import Path
from string import Template

import tomli_w

from anonymize.config import Config
from scoring.built.hierarchy import write_hierarchy
from scoring.built.release import HIERARCHY, Release
from scoring.files import sha256_of, whole_or_nothing
from scoring.measures.names import ranking_rule

CONTENTS = {
    "network": "undirected edges: `gene_a`, `gene_b`, `weight`",
    "properties": "`gene`, `property`; one row for each property that a gene has",
    "matrix": "`gene`, then one column for each measurement; an empty cell was not measured",
}


def write_documents(folder: Path, config: Config) -> None:
    settings, path = _practice_settings(config), folder / "challenge.toml"
    unchanged = path.exists() and path.read_bytes() == settings.encode()
    _replace(path, settings)
    release = Release(folder)
    # The settings hold all that the README depends on. Newer wording alone must not change a published checksum.
    if not (unchanged and (folder / "README.md").exists()):
        _replace(folder / "README.md", _readme(release, config))
    if not (folder / HIERARCHY).exists():
        write_hierarchy(release)
    files = sorted(path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file())
    sums = (f"{sha256_of(folder / name)}  {name}\n" for name in files if name != "SHA256SUMS")
    _replace(folder / "SHA256SUMS", "".join(sums))


def _practice_settings(config: Config) -> str:
    settings = {
        "title": config.title,
        "practice": True,
        "ontology": "ontology.obo",
        "annotations": {"file": "annotations.tsv"},
        "identifiers": {"file": "genes.tsv", "columns": ["gene"]},
        "split": {"held_out": config.split.held_out or 0.1},
        "terms": config.terms.model_dump(),
        "ranking": config.ranking.model_dump(),
        "data": [
            {"name": data.name, "kind": data.kind, "file": f"data/{data.name}.tsv", "keep_names": True}
            for data in sorted(config.data, key=lambda data: data.name)
        ],
    }
    return "# Builds a practice challenge from the training genes. See README.md.\n" + tomli_w.dumps(settings)


def _readme(release: Release, config: Config) -> str:
    return Template(Path(__file__).with_name("release_readme.md").read_text("utf-8")).substitute(
        title=config.title,
        genes=f"{len(release.genes):,}",
        held_out=f"{len(release.genes) - len(release.training_genes):,}",
        terms=f"{len(release.terms):,}",
        data="".join(f"| `data/{name}.tsv` | {CONTENTS[kind]} |\n" for name, kind in release.data_kinds.items()),
        ranking=ranking_rule(config.ranking.by),
    )


def _replace(path: Path, text: str) -> None:
    with whole_or_nothing(path) as draft:
        draft.write_bytes(text.encode())
