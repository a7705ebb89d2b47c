"""Score entries on a built challenge."""

from collections.abc import Collection, Mapping, Sequence
from os import PathLike
from pathlib import Path

from funcarena.arguments import Entry, Location, Progress, silent
from funcarena.challenges import Challenge
from funcarena.entries import as_predictions
from funcarena.release import Release
from funcarena.results import Results
from scoring.errors import InputError
from scoring.leaderboard.score_files import entry_names, score_predictions


def score(
    challenge: Location,
    entries: Mapping[str, Entry] | Sequence[Location] | Entry,
    *,
    sets: str | Collection[str] = (),
    progress: Progress = silent,
) -> Results:
    """Score entries on every evaluation set of a built challenge, or only on `sets`, and compare them.

    `entries` maps names to arrays, sparse arrays, DataFrames or paths. Files may also come as a list, and one entry
    alone. An array is genes × terms in the release's order; a DataFrame is matched by its genes and terms.

    >>> import funcarena
    >>> challenge = funcarena.example()
    >>> entries = {name: funcarena.predict(name, challenge.release) for name in ("diffusion", "labels-only")}
    >>> results = funcarena.score(challenge, entries, sets="held-out")
    >>> results.leaderboard[["submission", "rank"]]
        submission  rank
    0    diffusion     1
    1  labels-only     2
    """
    if isinstance(challenge, Release):
        raise InputError("a release holds no truth to score on; give the built challenge, or use cross_validate")
    built = (challenge if isinstance(challenge, Challenge) else Challenge(challenge)).built
    wanted = {sets} if isinstance(sets, str) else set(sets)
    if unknown := wanted - set(built.sets):
        raise InputError(f"there is no set {min(unknown)!r}; choose from {', '.join(built.sets)}")
    truths = {name: truth for name, truth in built.sets.items() if not wanted or name in wanted}
    scored = {}
    for name, entry in _named(entries).items():
        progress(f"Scoring {entry if isinstance(entry, str | PathLike) else name}")
        scored[name] = score_predictions(as_predictions(entry, built.release, name), built.release, truths.values())
    progress("Comparing")
    measured = {truth: {name: entry.results[truth] for name, entry in scored.items()} for truth in truths}
    return Results(built.release, truths, measured, {name: entry.receipt for name, entry in scored.items()})


def _named(entries: Mapping[str, Entry] | Sequence[Location] | Entry) -> Mapping[str, Entry]:
    if isinstance(entries, str | PathLike):
        entries = [entries]
    if isinstance(entries, Sequence):
        if not all(isinstance(entry, str | PathLike) for entry in entries):
            raise InputError("a list may hold only paths; give scores a name, as in {'mine': scores}")
        entries = entry_names(map(Path, entries))
    # One kind of SciPy's sparse arrays is a dict too.
    if hasattr(entries, "shape") or not isinstance(entries, Mapping):
        return {"entry": entries}  # type: ignore[dict-item]
    if not entries:
        raise InputError("there is nothing to score; give at least one entry, as in {'mine': scores}")
    return {str(name): entry for name, entry in entries.items()}
