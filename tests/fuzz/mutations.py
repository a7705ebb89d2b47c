"""Seeded damage to a file's bytes."""

import gzip
import io
import re
import zipfile

TOKENS = [
    *(bytes([byte]) for byte in b"\t\n\r ,;\"'!#|:\\{}[]<>&-.0\0\x0b\x1c\x85\xff"),
    *b"NA nan inf -1 1e999 1e-999 0x1p-2 1_0 NOT Text END IEA ECO:0000314 T:1 T:404 null true [] {} [Term]".split(),
    *(rb"\ud800", b"9" * 30, b"9" * 5000, b"\xef\xbb\xbf", b"\xff\xfe", b'""', b"", b"\n\n"),
    *(text.encode() for text in "\u2028\u00a0\u0663\u00b2\u00df\u2212"),
]


def mutate(content, draw):
    if content.startswith(b"PK") and draw.random() < 0.7:
        return _inside_archive(content, draw)
    for _ in range(draw.choice((1, 1, 2, 3, 8))):
        content = draw.choice((_edit_bytes, _edit_words, _edit_words, _edit_lines))(content, draw)
    if draw.random() < 0.1:
        content = gzip.compress(content, mtime=0)
        return _edit_bytes(content, draw) if draw.random() < 0.5 else content
    return content


def _edit_bytes(content, draw):
    at = draw.randrange(len(content) + 1)
    removed = draw.choice((0, 0, 1, 1, 1, 1, 4, len(content)))
    return content[:at] + draw.choice((draw.choice(TOKENS), draw.randbytes(min(removed, 4)))) + content[at + removed :]


def _edit_words(content, draw):
    pieces = re.split(rb'([\s,;"<>]+)', content)
    old, new = draw.randrange(len(pieces)), draw.choice(draw.choice((TOKENS, pieces)))
    if draw.random() < 0.15:
        return b"".join(new if piece == pieces[old] else piece for piece in pieces)
    return b"".join([*pieces[:old], new, *pieces[old + 1 :]])


def _edit_lines(content, draw):
    lines = content.splitlines(keepends=True) or [b""]
    at = draw.randrange(len(lines))
    lines[at : at + draw.choice((0, 1, 1, len(lines)))] = draw.choices(lines, k=draw.choice((0, 0, 1, 2)))
    return b"".join(lines)


def _inside_archive(content, draw):
    """Checksums would catch damage to the archive before the reader of its member sees it."""
    packed = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(content)) as source, zipfile.ZipFile(packed, "w") as target:
        chosen = draw.choice(source.namelist())
        for name in source.namelist():
            target.writestr(name, mutate(source.read(name), draw) if name == chosen else source.read(name))
    return packed.getvalue()
