"""Read an ontology of any accepted format."""

from pathlib import Path

from scoring.formats.obo import read_obo
from scoring.ontology import Ontology


def read_ontology(path: Path) -> Ontology:
    return read_obo(path)
