"""Write an ontology as OBO."""

import re
from pathlib import Path

from scoring.core.ontology import Ontology


def write_obo(path: Path, ontology: Ontology) -> None:
    with path.open("w", encoding="utf-8", newline="") as file:
        file.write("format-version: 1.4\n")
        for term in sorted(ontology.terms):
            name = re.sub(r"([\\{}!])", r"\\\1", term.name)
            file.write(f"\n[Term]\nid: {term.id}\nname: {name}\nnamespace: {term.namespace}\n")
            file.writelines(f"is_a: {parent}\n" for parent in term.is_a)
            file.writelines(f"relationship: part_of {parent}\n" for parent in term.part_of)
        for old, successors in ontology.successors.items():
            file.write(f"\n[Term]\nid: {old}\nis_obsolete: true\n")
            file.writelines(f"replaced_by: {new}\n" for new in successors)
        file.write("\n[Typedef]\nid: part_of\nname: part of\n")
