"""The stanzas of an OBO file, versions 1.0 to 1.4."""

import re
from pathlib import Path

from scoring.errors import InputError, quoted
from scoring.formats.filler import check_filler
from scoring.formats.ontologies.stanzas.stanza import PART_OF, Stanza, with_namespace
from scoring.formats.text import decode, read_blocks
from scoring.limits import Limit

# Each match is a line: its tag, its first word, and the rest.
STRUCTURAL = re.compile(
    r"\n[ \t]*+(\[|(?:i(?:d|s_a|s_obsolete)|name(?:space)?|re(?:lationship|placed_by)|alt_id|default-namespace)"
    r"(?=[ \t]*+:))[ \t]*+:?[ \t]*+([^\s!{]*+)(.*)"
)
NAME = re.compile(r'(?:[^\\!{]++|\\.|(?<=\S)[!{]|\{(?!\w+="))*+')
ESCAPES = {"n": " ", "t": " ", "W": " "}
# Most lines of a sound ontology are not read, so a term stands for this many useful ones.
LINES_OF_A_TERM = 50


def obo_stanzas(path: Path) -> list[Stanza]:
    stanzas: list[Stanza] = []
    default_namespace, size, ids = "", 0, set[str]()
    # Lines of the header and of other kinds of stanza go to one that is thrown away.
    term = elsewhere = Stanza()
    for block in read_blocks(path):
        Limit.DOCUMENT_BYTES.check(size := size + len(block.data), path)
        text, line, counted = "\n" + decode(block.data), block.first_line, 0
        finished = max(len(stanzas) - 1, 0)
        for found in STRUCTURAL.finditer(text):
            tag, word, rest = found.groups()
            if tag == "[":
                line, counted = line + text.count("\n", counted, found.start()), found.start()
                term = Stanza(line=line) if word.lower() == "term]" else elsewhere
                if term is not elsewhere:
                    stanzas.append(term)
            elif term is elsewhere:
                default_namespace = word if tag == "default-namespace" else default_namespace
            elif tag == "name":
                term.name = _name(word + rest)
            elif not word:
                continue
            elif tag == "is_a":
                term.is_a.append(word)
            elif tag == "namespace":
                term.namespace = word
            elif flaw := _take(term, tag, word, rest):
                raise InputError(
                    f"this is not valid OBO ({flaw})", path, line + text.count("\n", counted, found.start())
                )
        ids.update(stanza.id for stanza in stanzas[finished:])
        check_filler(block.last_line, LINES_OF_A_TERM * len(ids), path, block.last_line)
    return with_namespace(stanzas, default_namespace)


def _take(term: Stanza, tag: str, word: str, rest: str) -> str | None:
    """Enter one of the rarer lines, or say what is wrong with it."""
    if tag == "id":
        if term.id:
            return "a second id in one stanza; is a [Term] line missing?"
        term.id = word
    elif tag == "relationship" and word in PART_OF:
        term.part_of += re.split("[!{]", rest)[0].split()[:1]
    elif tag == "alt_id":
        term.alt_ids.append(word)
    elif tag == "replaced_by":
        term.replaced_by.append(word)
    elif tag == "is_obsolete":
        if word.lower() not in ("true", "false"):
            return f"is_obsolete is true or false, not {quoted(word)}"
        term.obsolete = word.lower() == "true"
    return None


def _name(value: str) -> str:
    """Without its comment, qualifiers and escapes."""
    if ("!" in value or "{" in value or "\\" in value) and (found := NAME.match(value)):
        return re.sub(r"\\(.)", lambda escape: ESCAPES.get(escape[1], escape[1]), found[0])
    return value
