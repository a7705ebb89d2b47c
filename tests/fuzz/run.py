"""Fuzz the readers by hand: `python -m tests.fuzz.run --cases 20000 [--seed N] [TARGET...]`."""

import argparse
import logging
import random
import sys
import traceback
import warnings
from collections import Counter
from pathlib import Path
from tempfile import mkdtemp

from scoring.errors import InputError
from tests.fuzz.mutations import mutate
from tests.fuzz.targets import targets


def fuzz(name, seed, cases, folder):
    """How many cases were read and refused, and one kept file for each other way in which a case ended."""
    target, sound = targets()[name]
    sound = [content.encode() if isinstance(content, str) else content for content in sound]
    outcomes, faults, path = Counter(), {}, folder / "case"
    for content in sound:
        path.write_bytes(content)
        target(path)
    for number in range(cases):
        draw = random.Random(f"{name} {seed} {number}")
        # A fresh file, because the last one may still be mapped into memory.
        path.unlink(missing_ok=True)
        path.write_bytes(mutate(draw.choice(sound), draw))
        try:
            with warnings.catch_warnings(action="ignore"):
                target(path)
            outcomes["read"] += 1
        except InputError:
            outcomes["refused"] += 1
        except Exception as error:
            ours = [frame for frame in traceback.extract_tb(error.__traceback__) if "/scoring/" in frame.filename]
            place = f"{type(error).__name__} at {ours[-1].filename}:{ours[-1].lineno}" if ours else type(error).__name__
            if place not in faults:
                faults[place] = f"{place}: {str(error)[:200]} ({path.rename(folder / f'{name}-{seed}-{number}')})"
    return outcomes, list(faults.values())


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="TARGET", help=", ".join(targets()))
    parser.add_argument("--cases", type=int, default=5000, help="for each target")
    parser.add_argument("--seed", type=int, default=random.randrange(10**6))
    arguments, scratch, failed = parser.parse_args(), Path(mkdtemp(prefix="funcarena-fuzz-")), False
    logging.disable(logging.WARNING)
    print(f"Seed {arguments.seed}. If the process dies, its last input is {scratch / 'case'}.")
    for chosen in arguments.names or targets():
        counts, found = fuzz(chosen, arguments.seed, arguments.cases, scratch)
        print(f"{chosen}: {counts['read']:,} read, {counts['refused']:,} refused", *found, sep="\n  ", flush=True)
        failed |= bool(found)
    sys.exit(failed)
