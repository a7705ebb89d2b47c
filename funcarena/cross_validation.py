"""Judge methods on a release alone, by holding out its training genes in turn."""

from collections.abc import Mapping, Sequence
from numbers import Integral

import numpy as np
lazy import pandas as pd

from funcarena.arguments import Location, Progress, silent
from funcarena.entries import as_predictions
from funcarena.methods import Method, find_method, method_name, predict
from funcarena.pooling import SET_NAME, FoldPool
from funcarena.release import Release, open_release
from funcarena.results import Results
from scoring.built.datasets import read_data_set
from scoring.built.folds import Fold
from scoring.built.release import Release as IndexedRelease
from scoring.core.sets import EvaluationSet, SetKind
from scoring.errors import InputError
from scoring.leaderboard.score_files import score_predictions
from scoring.measures.per_term.results import TermResults


class CrossValidation(Results):
    """What `cross_validate` gives: results on one set, which is named `cross-validation`."""

    def __init__(
        self, release: IndexedRelease, folds: list[EvaluationSet], measured: Mapping[str, list[TermResults]]
    ) -> None:
        """`measured` has each method's results on each fold."""
        self._folds, pool = folds, FoldPool(release, folds)
        pooled = {name: pool.pooled(results) for name, results in measured.items()}
        super().__init__(release, {SET_NAME: pool.truth}, {SET_NAME: pooled}, {})

    @property
    def folds(self) -> pd.DataFrame:
        """Each training `gene`, and the `fold` that hid it, counted from 1."""
        names = self._release.genes.names
        rows = ((names[gene], number) for number, fold in enumerate(self._folds, 1) for gene in fold.genes)
        return pd.DataFrame(rows, columns=["gene", "fold"])


def cross_validate(
    methods: Mapping[str, Method] | Sequence[Method] | Method,
    release: Location | Release,
    folds: int = 5,
    *,
    seed: int = 0,
    progress: Progress = silent,
) -> CrossValidation:
    """Split the training genes into folds, run each method with each fold hidden, and score it on that fold.

    A method is whatever `predict` takes. Each fold is scored as a held-out set of its own, and then the measures are
    averaged. Scores of different folds never meet, since they need not be on one scale.

    >>> import funcarena
    >>> def peek(release):
    ...     return release.labels.toarray()
    >>> results = funcarena.cross_validate({"peek": peek, "diffusion": "diffusion"}, funcarena.example().release)
    >>> auc = results.leaderboard.set_index("submission")["mean_auc"]
    >>> print(auc["peek"], auc["diffusion"] > 0.6)
    0.5 True
    """
    indexed = open_release(release).indexed
    truths = _split(indexed, folds, seed)
    found = {name: find_method(method) for name, method in name_methods(methods).items()}
    progress("Reading the data")
    data = {name: read_data_set(indexed, name) for name in indexed.data_kinds}
    measured: dict[str, list[TermResults]] = {name: [] for name in found}
    for truth in truths:
        for name, method in found.items():
            progress(f"Running {name} on {truth.name} of {folds}")
            # A release for each run, so that what one method changes in it cannot reach the next.
            predictions = as_predictions(predict(method, Release(Fold(indexed, truth.genes, data))), indexed, name)
            measured[name].append(score_predictions(predictions, indexed, [truth]).results[truth.name])
            del predictions
    progress("Comparing")
    return CrossValidation(indexed, truths, measured)


def name_methods(methods: Mapping[str, Method] | Sequence[Method] | Method) -> Mapping[str, Method]:
    if isinstance(methods, Mapping):
        named = {str(name): method for name, method in methods.items()}
    else:
        listed = methods if isinstance(methods, Sequence) and not isinstance(methods, str) else [methods]
        named = {}
        for method in listed:
            if (name := method_name(method)) in named:
                raise InputError(f"two methods would both be the entry {name!r}; rename one")
            named[name] = method
    if not named:
        raise InputError("there is nothing to run; give at least one method, as in {'mine': mine}")
    return named


def _split(release: IndexedRelease, folds: int, seed: int) -> list[EvaluationSet]:
    """At random and blind to the labels, as a build chooses its held-out genes."""
    training, labels = release.training_genes, release.labels
    if not (isinstance(folds, Integral) and 2 <= folds <= len(training) // 2):
        raise InputError(f"folds must be a whole number from 2 to {len(training) // 2:,}, not {folds!r}")
    if not (isinstance(seed, Integral) and seed >= 0):
        raise InputError(f"the seed must be a whole number, 0 or more, not {seed!r}")
    parts = map(np.sort, np.array_split(np.random.default_rng(seed).permutation(training), folds))
    return [
        EvaluationSet(f"fold {number}", SetKind.HELD_OUT, genes, labels.where(np.isin(labels.genes, genes)))
        for number, genes in enumerate(parts, 1)
    ]
