"""Small files that declare or unpack to huge ones are refused, in a process with little memory and time."""

import gzip
import io
import os
import struct
import subprocess
import sys
import zipfile
from pathlib import Path

import numpy as np
import pytest

from tests.fuzz.targets import saved
from tests.scoring.formats import samples

CAPPED = """
import resource, sys
from pathlib import Path
resource.setrlimit(resource.RLIMIT_CPU, (30, 30))
from scoring.errors import InputError
from tests.fuzz.targets import targets
readers = targets()
# In kilobytes. The libraries reserve more with more cores, so the cap is on what comes after them.
held = int(Path("/proc/self/status").read_text().partition("VmData:")[2].split()[0])
resource.setrlimit(resource.RLIMIT_DATA, ((held << 10) + (1 << 30),) * 2)
for path in map(Path, sys.argv[1:]):
    try:
        readers[path.suffix[1:]][0](path)
        print("accepted")
    except InputError as error:
        print(error.cause.replace("\\n", " "))
"""


def endless(opening, repeated):
    """A gigabyte once unpacked."""
    return gzip.compress(opening) + gzip.compress(repeated * ((1 << 20) // len(repeated))) * 1024


def zipped(members):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for name, member in members.items():
            archive.writestr(name, member)
    return content.getvalue()


def declaring_4_gb(archive):
    at = archive.rindex(b"PK\1\2") + 24
    return archive[:at] + struct.pack("<I", 2**32 - 2) + archive[at + 4 :]


def hostile_files():
    """The ending of each name is the reader's."""
    header = {"descr": "<f8", "fortran_order": False, "shape": (10**6, 10**6)}
    huge_array = saved(lambda file: np.lib.format.write_array_header_1_0(file, header))
    sparse = {"format": "coo", "shape": (10**9, 10**9), "row": [0], "col": [0], "data": [0.5]}
    entities = "".join(f'<!ENTITY e{level + 1} "{f"&e{level};" * 10}">' for level in range(10))
    nested = samples.owl().replace("]>", f'<!ENTITY e0 "ha">{entities}]>').replace("child", "&e10;")
    chain = "".join(f"[Term]\nid: T:{term}\nis_a: T:{term + 1}\n" for term in range(5000))
    line_readers = ("obo", "annotations", "edges", "matrix", "text-predictions", "cafa-predictions")
    return {
        **{f"line.{reader}": (endless(b"", b"x"), "bytes in a line") for reader in line_readers},
        **{f"blank.{reader}": (endless(b"", b"\n"), "over the limit") for reader in line_readers},
        "long.obograph": (endless(b"{", b" "), "over the limit"),
        "deep.obograph": (b'{"graphs":' + b"[" * 10**6, "not OBO-graph JSON"),
        "entities.owl": (nested.encode(), "not valid XML"),
        "chain.obo": (chain.encode(), "levels in an ontology"),
        "zip.edges": (declaring_4_gb(zipped({"a.tsv": "A\tB\n"})), "bytes once unpacked"),
        "zip.workbook": (declaring_4_gb(samples.workbook([["A", 1]])), "over the limit"),
        "corner.workbook": (samples.workbook([["A", 1]], XFD1048576=1), "cells in a sheet"),
        "shape.npy": (huge_array, "not a whole .npy array"),
        "shape.npz": (saved(lambda file: np.savez(file, **sparse)), "the shape is"),
    }


@pytest.mark.skipif(sys.platform != "linux", reason="the caps are Linux's")
def test_they_are_refused_within_the_caps(tmp_path):
    files = hostile_files()
    for name, (content, _) in files.items():
        (tmp_path / name).write_bytes(content)
    done = subprocess.run(
        [sys.executable, "-c", CAPPED, *(tmp_path / name for name in files)],
        env=os.environ | {"FUNCARENA_MAX_UNPACKED_BYTES": str(16 << 20)},
        cwd=Path(__file__).parents[2],
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stdout + done.stderr
    for (name, (_, cause)), answer in zip(files.items(), done.stdout.splitlines(), strict=True):
        assert cause in answer, name
