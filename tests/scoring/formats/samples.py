"""One small invented ontology, and one set of annotations to it, in every format."""

import io
import json

import openpyxl

PURL, OBO_IN_OWL = "http://purl.obolibrary.org/obo/", "http://www.geneontology.org/formats/oboInOwl#"
# Number, name, namespace, and links. T:20 was merged into T:2; T:5 and T:6 are retired; T:404 is never defined.
TERMS = [
    (1, "root {a} & b!", "", []),
    (2, "child", "biological_process", [("is_a", 1), ("is_a", 404), ("has_part", 3), ("alt_id", 20)]),
    (3, "piece", "biological_process", [("part_of", 2), ("part_of", 4)]),
    (4, "place", "cellular_component", []),
    (5, "obsolete old", "biological_process", [("obsolete", 0), ("replaced_by", 3)]),
    (6, "obsolete gone", "biological_process", [("obsolete", 0)]),
]
RELATIONS = {"part_of": "BFO_0000050", "has_part": "BFO_0000051"}
# Database, id, qualifiers, term, evidence code and its ECO number.
ROWS = [
    ("SGD", "S1", "involved_in", "T:3", "IDA", 314),
    ("SGD", "S2", "NOT|involved_in", "T:3", "IMP", 315),
    ("SGD", "S2", "part_of", "T:4", "HDA", 7005),
    ("MGI", "MGI:7", "involved_in", "T:20", "IDA", 5589),
    ("MGI", "MGI:7", "involved_in", "T:3", "IEA", 7669),
    ("UniProtKB", "P1", "involved_in", "T:5", "ISS", 250),
    ("UniProtKB", "P2", "involved_in", "T:1", "ND", 307),
]


def obo():
    lines = ["format-version: 1.2", "default-namespace: biological_process"]
    for number, name, namespace, links in TERMS:
        lines += ["", "[Term]", f"id: T:{number}", f"name: {name}", *[f"namespace: {namespace}"] * bool(namespace)]
        for kind, other in links:
            tag = f"relationship: {kind}" if kind in RELATIONS else f"{kind}:"
            lines.append("is_obsolete: true" if kind == "obsolete" else f"{tag} T:{other} ! a comment")
    return "\n".join(lines) + "\n"


def _annotations(namespace, links):
    predicates = {"alt_id": f"{OBO_IN_OWL}hasAlternativeId", "replaced_by": f"{PURL}IAO_0100001"}
    found = [(predicates[kind], f"T:{other}") for kind, other in links if kind in predicates]
    return found + [(f"{OBO_IN_OWL}hasOBONamespace", namespace)] * bool(namespace)


def obograph():
    def values(pairs):
        return {"basicPropertyValues": [{"pred": predicate, "val": value} for predicate, value in pairs]}

    nodes, edges = [{"id": f"{PURL}BFO_0000050", "lbl": "part of", "type": "PROPERTY"}], []
    for number, name, namespace, links in TERMS:
        meta = values(_annotations(namespace, links)) | {"deprecated": ("obsolete", 0) in links}
        nodes.append({"id": f"{PURL}T_{number}", "lbl": name, "type": "CLASS", "meta": meta})
        for kind, other in links:
            if kind == "is_a" or kind in RELATIONS:
                predicate = PURL + RELATIONS[kind] if kind in RELATIONS else kind
                edges.append({"sub": f"{PURL}T_{number}", "pred": predicate, "obj": f"{PURL}T_{other}"})
    merged = values([(f"{PURL}IAO_0100001", f"{PURL}T_2")]) | {"deprecated": True}
    nodes += [{"id": f"{PURL}T_20", "type": "CLASS", "meta": merged}, {"id": f"{PURL}T_404", "type": "CLASS"}]
    meta = values([(f"{OBO_IN_OWL}default-namespace", "biological_process")])
    return json.dumps({"graphs": [{"meta": meta, "nodes": nodes, "edges": edges}]})


def owl():
    classes = [f'<owl:Class rdf:about="{PURL}T_404"/>']
    for number, name, namespace, links in TERMS:
        lines = [f'<owl:Class rdf:about="&obo;T_{number}">', f"<rdfs:label>{name.replace('&', '&amp;')}</rdfs:label>"]
        for predicate, value in _annotations(namespace, links):
            tag = predicate.replace(OBO_IN_OWL, "oio:").replace(PURL, "obo:")
            lines.append(f"<{tag}>{value}</{tag}>")
        for kind, other in links:
            if kind == "is_a":
                lines.append(f'<rdfs:subClassOf rdf:resource="{PURL}T_{other}"/>')
            elif kind == "obsolete":
                lines.append("<owl:deprecated>true</owl:deprecated>")
            elif kind in RELATIONS:
                lines += [f'<rdfs:subClassOf><owl:Restriction><owl:onProperty rdf:resource="{PURL}{RELATIONS[kind]}"/>']
                lines += [f'<owl:someValuesFrom rdf:resource="{PURL}T_{other}"/></owl:Restriction></rdfs:subClassOf>']
        classes.append("\n".join([*lines, "</owl:Class>"]))
    return f"""<?xml version="1.0"?>
<!DOCTYPE rdf:RDF [<!ENTITY obo "{PURL}">]>
<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns:rdfs="http://www.w3.org/2000/01/rdf-schema#"
  xmlns:owl="http://www.w3.org/2002/07/owl#" xmlns:obo="{PURL}" xmlns:oio="{OBO_IN_OWL}">
<owl:Ontology><oio:default-namespace>biological_process</oio:default-namespace>
<owl:imports rdf:resource="/no/such/file.owl"/></owl:Ontology>
{"".join(classes)}
</rdf:RDF>
"""


def _lines(version, rows):
    return version + "\n" + "".join("\t".join(cells) + "\n" for cells in rows)


def gaf():
    rest = ["", "P", "a name", "", "gene", "taxon:1", "20200101", "DB", "", ""]
    rows = ([db, id_, f"sym{id_}", qualifiers, term, "R:1", code, *rest] for db, id_, qualifiers, term, code, _ in ROWS)
    return _lines("!gaf-version: 2.2", rows)


def gpad(version):
    def opening(database, id_, qualifiers):
        id_ += "-2" * (database == "UniProtKB")
        if version == "2.0":
            return [f"{database}:{id_}", "NOT" * ("NOT" in qualifiers), "RO:0002331"]
        return [database, id_, qualifiers]

    rows = ([*opening(*row[:3]), row[3], "R:1", f"ECO:{row[5]:07}", "", "", "20200101", "DB", "", ""] for row in ROWS)
    return _lines(f"!gpa-version: {version}", rows)


def workbook(rows, **cells):
    book, content = openpyxl.Workbook(), io.BytesIO()
    for row in rows:
        book.active.append(row)
    for place, value in cells.items():
        book.active[place] = value
    book.save(content)
    return content.getvalue()
