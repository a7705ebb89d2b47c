"""Build a challenge on a worker, add snapshots to it, and take a finished build in."""

from collections.abc import Iterable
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
from challenge.refusal import Refused
from challenge.storage import local_copies, store_anew
from challenge.submissions.scoring import score_again
from scoring.errors import InputError
from scoring.folder.overview import overview
from scoring.folder.private import BuiltChallenge
lazy from anonymize import build as builder
lazy from anonymize.config import Snapshot, describe, read_config, validate

SETTINGS_FILE = "challenge.toml"
PREVIEW_LINES, PREVIEW_WIDTH = 6, 160


def request_build(
    challenge: Challenge,
    actor: User | None,
    files: Iterable[File[Any]],
    snapshot: dict[str, Any] | None = None,
    earlier: Build | None = None,
) -> Build:
    """`files` are a challenge.toml and what it names, or the files that `snapshot` names.

    The sources of an `earlier` build stand in for those that are not among them.
    """
    _check_buildable(challenge, snapshot)
    sources: dict[str, str] = {}
    for file in files:
        if (name := str(file.name)) in sources:
            raise Refused(f"Two of the files are named {name}. Rename one.", 400)
        sources[name] = store_anew("sources", file)
    sources = (earlier.sources if earlier else {}) | sources
    with challenge.locked():
        _check_buildable(challenge, snapshot)
        build = challenge.builds.create(sources=sources, snapshot=snapshot, message="Waiting for a worker")
        record(challenge, actor, f"requested {build}", ", ".join(sources))
        run_build.enqueue(build.pk, f"Run {build}", challenge.job_scope)
    return build


def _check_buildable(challenge: Challenge, snapshot: dict[str, Any] | None) -> None:
    if challenge.builds.filter(state=Build.State.PENDING).exists():
        raise Refused("A build is under way. Wait until it has ended.")
    if snapshot and not challenge.build:
        raise Refused("Build the challenge before you add a snapshot.")
    if snapshot and challenge.sets.filter(name__iexact=snapshot["name"]).exists():
        raise Refused(f"There is a set named {snapshot['name']} already.")
    if not snapshot and challenge.published:
        raise Refused("The challenge is published, so its release can no longer change.")


def _fail(build_id: int, cause: str) -> None:
    Build.objects.get(pk=build_id).move(Build.State.FAILED, message=cause)


@task(on_failure=_fail)
def run_build(build_id: int) -> None:
    build = Build.objects.select_related("challenge__build").get(pk=build_id)
    if build.state != Build.State.PENDING:
        return
    try:
        with local_copies(build.sources) as sources, TemporaryDirectory() as scratch:
            take_in(build, _run_builder(build, sources, Path(scratch, "built")))
    except InputError as error:
        _fail(build_id, str(error))


def _run_builder(build: Build, sources: Path, out: Path) -> BuiltChallenge:
    def progress(step: str) -> None:
        print(step, flush=True)
        Build.objects.filter(pk=build.pk, state=Build.State.PENDING).update(message=step)

    if not build.snapshot:
        return builder.build(read_config(sources / SETTINGS_FILE, confined=True), out, progress)
    try:
        snapshot = validate(Snapshot, build.snapshot, sources, confined=True)
    except ValidationError as error:
        raise InputError(describe(error)) from None
    builder.add_snapshots(copy_built(build.challenge, out), [snapshot], progress)
    return BuiltChallenge(out)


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
        if not build.move(Build.State.DONE, message="", **stored):
            return
        challenge.build = build
        challenge.save(update_fields=["build"])
        if not challenge.published:
            challenge.sets.all().delete()
        known = set(challenge.sets.values_list("name", flat=True))
        for truth in TruthSet.objects.bulk_create(truth for truth in sets if truth.name not in known):
            if truth.truth_hash:
                record(challenge, None, f"added the set {truth.name}", f"salted hash {truth.truth_hash}")
        score_again(challenge)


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
