"""A report and a term's evidence, made once for all the tests that only read them."""

import atexit
import shutil
import tempfile
from functools import cache
from pathlib import Path

import numpy as np

from anonymize.config import AnnotationRules
from challenge.challenges.archives import pack
from challenge.reports.folders import FOLDER
from challenge.reports.jobs import fingerprint
from scoring.methods.catalogue import run_method
from scoring.report.browser import Browser
from scoring.report.entries import entries_of_files
from scoring.report.evidence import make_evidence
from scoring.report.make import make_report


@cache
def _archives(built):
    root = Path(tempfile.mkdtemp())
    atexit.register(shutil.rmtree, root)
    files = [root / "diffusion.npy", root / "=<b>straw.npy"]
    for file, method in zip(files, ("diffusion", "straw-man"), strict=True):
        np.save(file, run_method(method, built.release))
    make_report(built, AnnotationRules().kept_codes(), entries_of_files(built.release, files), root / "report" / FOLDER)
    term = built.release.terms.names[np.bincount(built.sets["held-out"].positives.terms).argmax()]
    browser = Browser(root / "report" / FOLDER)
    make_evidence(built, browser, term, root / "evidence" / FOLDER)
    return browser, term, *(pack(root / name, [FOLDER], "reports") for name in ("report", "evidence"))


def add_report(world):
    """Gives the world `report`, `browser`, and a `term` with its `evidence`."""
    world.browser, world.term, report, evidence = _archives(world.built)
    world.report = world.challenge.reports.create(
        state="done", archive=report, fingerprint=fingerprint(world.challenge)
    )
    world.evidence = world.report.evidence.create(term=world.term, state="done", archive=evidence)
    return world
