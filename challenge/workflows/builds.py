"""Build a challenge on a worker, add snapshots to it, and take a finished build in."""

from collections import Counter
from collections.abc import Iterable, Mapping
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from django.core.files import File
lazy from pydantic import ValidationError

from challenge.accounts.models import User
from challenge.audit.log import record
from challenge.challenges.archives import copy_built, pack
from challenge.challenges.models import Build, Challenge, TruthSet
from challenge.jobs.tasks import task
from challenge.refusal import Refused, refuse_if
from challenge.results.scoring import score_again
from challenge.storage.discarding import discard
from challenge.storage.files import local_copies, store_anew
from scoring.built.overview import overview
from scoring.built.private import BuiltChallenge
from scoring.errors import InputError
lazy from anonymize.config import Snapshot, describe, read_config, validate
lazy from anonymize.designs import build as builder
lazy from anonymize.sets.prospective import OlderSnapshotError

SETTINGS_FILE = "challenge.toml"
PREVIEW_LINES, PREVIEW_WIDTH = 6, 160
UNDER_WAY = "A build is under way. Wait until it has ended."


def request_build(
    challenge: Challenge,
    actor: User | None,
    files: Iterable[File[Any]],
    snapshot: dict[str, Any] | None = None,
    kept: Mapping[str, str] | None = None,
) -> Build:
    """`files` are a challenge.toml and what it names, or the files that `snapshot` names.

    `kept` holds an earlier build's sources, which stand in for those that are not among them.
    """
    refuse_if(why_not_build(challenge, snapshot))
    files = list(files)
    if repeated := [name for name, count in Counter(file.name for file in files).items() if count > 1]:
        raise Refused(f"Two of the files are named {repeated[0]}. Rename one.", 400)
    stored = {str(file.name): store_anew("sources", file) for file in files}
    try:
        with challenge.locked():
            refuse_if(why_not_build(challenge, snapshot))
            return _queue(challenge, actor, sources={**(kept or {}), **stored}, snapshot=snapshot)
    except Refused:
        discard(stored.values())
        raise


def request_removal(truth: TruthSet, actor: User) -> Build:
    with truth.challenge.locked():
        truth.refresh_from_db()
        refuse_if(why_not_remove(truth))
        return _queue(truth.challenge, actor, removes=truth.name)


def why_not_build(challenge: Challenge, snapshot: dict[str, Any] | None = None) -> str:
    if challenge.is_building:
        return UNDER_WAY
    if snapshot is None:
        return "The challenge is published, so its release can no longer change." if challenge.published else ""
    if not challenge.build:
        return "Build the challenge before you add a snapshot."
    if challenge.sets.filter(name__iexact=snapshot.get("name", "")).exists():
        return f"There is a set named {snapshot['name']} already."
    return ""


def why_not_remove(truth: TruthSet) -> str:
    if truth.kind != TruthSet.Kind.PROSPECTIVE or truth.revealed_at:
        return "Only a prospective set that is not revealed can be deleted."
    if not truth.challenge.sets.exclude(pk=truth.pk).exclude(kind=TruthSet.Kind.TRAINING).exists():
        return "Without this set there would be nothing to compete on. Add another snapshot first."
    return UNDER_WAY if truth.challenge.is_building else ""


def added_snapshots(challenge: Challenge) -> list[Build]:
    """Those that were added on the site and are still part of the challenge, the oldest first."""
    names = set(challenge.sets.values_list("name", flat=True))
    done = challenge.builds.filter(state=Build.State.DONE, snapshot__isnull=False).defer("review").order_by("id")
    newest = {build.snapshot_name: build for build in done}
    return [build for name, build in newest.items() if name in names]


def _queue(challenge: Challenge, actor: User | None, **fields: Any) -> Build:
    build = challenge.builds.create(step="Waiting for a worker", **fields)
    record(challenge, actor, f"requested {build}", ", ".join(build.sources))
    run_build.enqueue(build.pk, f"Run {build}", challenge.job_scope)
    return build


@task("build", on_failure=Build.fail)
def run_build(build_id: int) -> None:
    if not (build := Build.waiting(build_id)):
        return
    try:
        with TemporaryDirectory() as scratch:
            take_in(build, _run_builder(build, Path(scratch, "built")))
    except InputError as error:
        Build.fail(build_id, str(error), questioned=bool(build.snapshot) and isinstance(error, OlderSnapshotError))


def _run_builder(build: Build, out: Path) -> BuiltChallenge:
    def progress(step: str) -> None:
        print(step, flush=True)
        Build.objects.filter(pk=build.pk, state=Build.State.PENDING).update(step=step)

    if build.removes:
        builder.remove_snapshot(copy_built(build.challenge, out), build.removes)
    elif build.snapshot:
        _add_snapshot(build, copy_built(build.challenge, out), progress)
    else:
        with local_copies(build.sources) as sources:
            built = builder.build(read_config(sources / SETTINGS_FILE, confined=True), out, progress)
        for added in added_snapshots(build.challenge):
            try:
                _add_snapshot(added, built, progress)
            except InputError as error:
                raise InputError(f"the {added} does not fit this build; delete it and build again. {error}") from None
    return BuiltChallenge(out)


def _add_snapshot(added: Build, built: BuiltChallenge, progress: builder.Progress) -> None:
    with local_copies(added.sources) as sources:
        try:
            snapshot = validate(Snapshot, added.snapshot or {}, sources, confined=True)
        except ValidationError as error:
            raise InputError(describe(error)) from None
        builder.add_snapshots(built, [snapshot], progress)


def take_in(build: Build, built: BuiltChallenge) -> None:
    """Store a built folder and make it the challenge's current build."""
    challenge, numbers = build.challenge, overview(built)
    if not built.manifest["sets"]:
        raise InputError("nothing is held out and there is no prospective set, so there is nothing to compete on")
    facts = {key: value for key, value in numbers.items() if key != "sets"}
    stored: dict[str, Any] = {
        "archive": pack(built.path, ("release", "private"), "builds"),
        "release": pack(built.path, ("release",), "releases"),
        "facts": facts | {"rank_by": built.release.rank_by},
        "review": {
            "sets": numbers["sets"],
            "accounts": built.manifest["accounts"],
            "leak_scan": built.manifest["leak_scan"],
            "preview": _preview(built.release.path),
        },
    }
    sets = _describe_sets(built, challenge)
    with challenge.locked():
        if not build.move(Build.State.DONE, **stored):
            return
        challenge.build = build
        challenge.save(update_fields=["build"])
        if build.removes:
            _forget_snapshot(challenge, build.removes)
        if not challenge.published:
            challenge.sets.all().delete()
        known = set(challenge.sets.values_list("name", flat=True))
        for truth in TruthSet.objects.bulk_create(truth for truth in sets if truth.name not in known):
            if truth.truth_hash:
                record(challenge, None, f"added the set {truth.name}", f"salted hash {truth.truth_hash}")
        if not challenge.has_live_slice and challenge.rounds.filter(live_board=True).update(live_board=False):
            record(challenge, None, "turned the live boards off", f"{build} has no live slice")
        score_again(challenge)


def _forget_snapshot(challenge: Challenge, name: str) -> None:
    challenge.sets.filter(name=name).delete()
    challenge.builds.filter(snapshot__name=name).delete()
    record(challenge, None, f"deleted the set {name}")


def _describe_sets(built: BuiltChallenge, challenge: Challenge) -> list[TruthSet]:
    return [
        TruthSet(
            challenge=challenge,
            name=name,
            kind=truth.kind.value,
            blind=truth.blind,
            digest=truth.digest(),
            truth_hash="" if truth.kind.value == TruthSet.Kind.TRAINING else built.truth_hash(name, challenge.salt),
        )
        for name, truth in built.sets.items()
    ]


def _preview(release: Path) -> list[tuple[str, str]]:
    previews = []
    for path in sorted(release.rglob("*.tsv")):
        with path.open(encoding="utf-8") as file:
            lines = (line.rstrip("\n")[:PREVIEW_WIDTH] for line in islice(file, PREVIEW_LINES))
            previews.append((path.relative_to(release).as_posix(), "\n".join(lines)))
    return previews
