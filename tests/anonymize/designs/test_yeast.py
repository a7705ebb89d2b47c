"""The real yeast data, against values from an independent calculation."""

from collections import Counter

import numpy as np
import pytest

from anonymize.config import Snapshot, Split, read_config, validate
from anonymize.designs.build import add_snapshots, build
from anonymize.sets.knowledge import Knowledge
from anonymize.sources.annotations import direct_matrix
from scoring.errors import InputError
from scoring.measures.per_term.results import measure
from scoring.methods.catalogue import run_method

# With the browser test of yeast, so that it is built once.
pytestmark = [pytest.mark.stack, pytest.mark.xdist_group("yeast")]


def test_pairs_before_and_after_propagation(yeast):
    known = Knowledge.load(yeast)
    direct = direct_matrix(known.statements, known.rules.kept_codes(), known.rows, known.ontology)
    assert (direct.nnz, np.count_nonzero(direct.sum(axis=1))) == (30_335, 5_874)
    assert known.ontology.propagate(direct).nnz == 298_521


def test_terms_with_nothing_held_out(shared_data, tmp_path):
    config = read_config(shared_data / "yeast" / "challenge.toml")
    config = config.model_copy(update={"split": Split(held_out=0), "prospective": [], "data": []})
    release = build(config, tmp_path / "out").release
    counts = Counter(release.term_categories)
    expected = [1271, 583, 373, 190, 323, 143, 89, 60, 522, 194, 124, 29]
    assert [counts[name] for name in release.category_masks if name != "all"] == expected


def test_a_random_split_gives_sets_of_the_known_size(yeast):
    terms, later = len(yeast.release.terms), yeast.sets["2017"]
    found = terms, len(yeast.sets["held-out"].scorable_terms(terms)), len(later.positives), len(later.genes)
    assert found == pytest.approx((3750, 2400, 35_000, 3200), rel=0.12)


@pytest.mark.parametrize(
    ("method", "held_out", "later"), [("straw-man", 0.72, 0.57), ("labels-only", 0.5, 0.74), ("diffusion", 0.88, 0.76)]
)
def test_methods_reach_the_known_mean_aucs(yeast, method, held_out, later):
    scores, attempted = run_method(method, yeast.release), np.ones(len(yeast.release.terms), bool)
    means = [measure(scores, attempted, yeast.sets[name])["auc"].mean() for name in ("held-out", "2017")]
    assert means == pytest.approx([held_out, later], abs=0.06)


def test_the_annotations_of_2003_are_not_taken_for_later_ones(yeast, shared_data):
    snapshot = validate(Snapshot, {"name": "2003", "file": "sgd_2003-03.gaf.gz"}, shared_data / "yeast")
    with pytest.raises(InputError, match="looks older than the training annotations"):
        add_snapshots(yeast, [snapshot], print)
