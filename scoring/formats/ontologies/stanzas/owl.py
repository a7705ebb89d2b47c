"""The stanzas of an OWL file in RDF/XML, as the OBO Foundry publishes them. Imports are never followed."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any
from xml.etree.ElementTree import Element, ParseError, XMLPullParser

from scoring.errors import InputError
from scoring.formats.ontologies.stanzas.stanza import PART_OF, Stanza, as_word, short_id, with_namespace
from scoring.formats.text import read_document

RDF = "{http://www.w3.org/1999/02/22-rdf-syntax-ns#}"
RDFS = "{http://www.w3.org/2000/01/rdf-schema#}"
OWL = "{http://www.w3.org/2002/07/owl#}"


def owl_stanzas(path: Path) -> list[Stanza]:
    stanzas, default = [], ""
    for element in _top_level(path):
        if element.tag == f"{OWL}Class" and (iri := element.get(f"{RDF}about")):
            stanzas.append(_stanza(iri, element))
        elif element.tag == f"{OWL}Ontology":
            default = element.findtext("{*}default-namespace", default)
    return with_namespace((stanza for stanza in stanzas if stanza.described), as_word(default))


def _top_level(path: Path) -> Iterator[Element]:
    """The root's children, one at a time: GO's whole tree would take gigabytes."""
    parser: Any = XMLPullParser(("start", "end"))
    open_elements: list[Element] = []
    try:
        for chunk in read_document(path):
            parser.feed(chunk)
            for event, element in parser.read_events():
                if event == "start":
                    if not open_elements and element.tag != f"{RDF}RDF":
                        raise InputError("this XML is not OWL in RDF/XML; use that, OBO or OBO-graph JSON", path)
                    open_elements.append(element)
                elif open_elements.pop() is element and len(open_elements) == 1:
                    yield element
                    open_elements[0].clear()
        parser.close()
    except ParseError as error:
        raise InputError(f"this is not valid XML ({error.msg.partition(':')[0]})", path, error.position[0]) from None
    except LookupError, ValueError:
        raise InputError("this XML declares an encoding that cannot be read; save it as UTF-8", path, 1) from None


def _stanza(iri: str, element: Element) -> Stanza:
    stanza = Stanza(short_id(iri))
    for statement in element:
        if statement.tag != f"{RDFS}subClassOf":
            stanza.annotate(statement.tag, _target(statement) or statement.text or "")
        elif parent := _target(statement):
            stanza.is_a.append(parent)
        elif _target(statement.find(f"{OWL}Restriction/{OWL}onProperty")) in PART_OF and (
            whole := _target(statement.find(f"{OWL}Restriction/{OWL}someValuesFrom"))
        ):
            stanza.part_of.append(whole)
    return stanza


def _target(statement: Element | None) -> str:
    """What a statement points to, by an attribute or by a nested element."""
    if statement is None:
        return ""
    return short_id(statement.get(f"{RDF}resource") or (statement[0].get(f"{RDF}about", "") if len(statement) else ""))
