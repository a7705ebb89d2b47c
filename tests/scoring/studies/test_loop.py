import hashlib

import numpy as np

from scoring.core.standard import Standard
from scoring.studies.loop import run_study
from scoring.studies.sheet import LaboratoryOrder


def test_a_study_takes_its_scores_from_the_cache_under_the_keys_that_sites_hold(built):
    genes, asked = built.gene_ids, []
    standard = Standard({"first": frozenset(genes[:3])}, frozenset(genes[3:]), frozenset())

    def cache(key, train):
        asked.append(key)
        return {"ensemble": np.linspace(0, 1, len(genes))}

    found = run_study(built, standard, LaboratoryOrder(plates=1, controls=0, tested=genes[-1:]), cache=cache)
    assert [row["gene"] for row in found.tables["candidates"].records()] == genes[-2:-14:-1]
    labels = b"\1" * 3 + b"\0" * len(genes) + b"\1" * (len(genes) - 3)
    parts = ((built.release.path / "SHA256SUMS").read_bytes(), labels + b"['expression']")
    assert asked == ["methods-1/" + "-".join(hashlib.sha256(part).hexdigest() for part in parts)]
