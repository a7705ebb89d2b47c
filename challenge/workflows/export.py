"""Export a whole challenge as an archive from which `funcarena score` gives the same leaderboards."""

import zipfile
from collections.abc import Iterable
from pathlib import Path
from tempfile import TemporaryDirectory

from django.utils.text import slugify

from challenge.accounts.models import User
from challenge.audit.log import record
from challenge.challenges.archives import open_built
from challenge.challenges.models import Challenge
from challenge.jobs.tasks import task
from challenge.results.models import Export
from challenge.storage.discarding import discard
from challenge.storage.files import store_by_content
from challenge.submissions.counting import counted
from challenge.submissions.models import Submission
from challenge.uploads.services import read_upload
from scoring.formats.tables import as_text, write_table

SUBMISSION_COLUMNS = (
    "round",
    "entrant",
    "received_at",
    "state",
    "sha256",
    "withdrawn_at",
    "method",
    "outside_data",
    "outside_data_at_deadline",
)


def request_export(challenge: Challenge, actor: User) -> Export:
    with challenge.locked():
        export = challenge.exports.create()
        record(challenge, actor, "requested an export")
        write_export.enqueue(export.pk, "Export the challenge", challenge.job_scope)
    return export


def delete_export(export: Export, actor: User) -> None:
    with export.challenge.locked():
        export.refresh_from_db()
        record(export.challenge, actor, "deleted an export", export)
        export.delete()


@task("export", on_failure=Export.fail)
def write_export(export_id: int) -> None:
    if not (export := Export.waiting(export_id)):
        return
    challenge = export.challenge
    with TemporaryDirectory() as scratch:
        texts, target = Path(scratch, "texts"), Path(scratch, "export.zip")
        places = _places(challenge)
        _write_texts(challenge, places, texts)
        with zipfile.ZipFile(target, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
            for root, inside in ((open_built(challenge).path, "challenge"), (texts, "")):
                for path in sorted(root.rglob("*")):
                    archive.write(path, Path(inside, path.relative_to(root)))
            for submission, place in places.items():
                if not submission.upload.dropped:
                    with archive.open(place, "w", force_zip64=True) as member:
                        member.writelines(read_upload(submission.upload))
        stored_name = store_by_content("exports", target)
    with challenge.locked():
        if not export.move(Export.State.DONE, stored_name=stored_name):
            discard([stored_name])


def _places(challenge: Challenge) -> dict[Submission, str]:
    """Where each file goes. A round's folder holds exactly the entries that its boards compare."""
    compared = {
        submission: f"round-{round_.number}"
        for round_ in challenge.rounds.all()
        for submission in counted(round_)
        if not submission.withdrawn_at and not (submission.team and submission.team.disqualified_for)
    }
    places = {}
    for one in challenge.submissions.exclude(state=Submission.State.ARRIVING).select_related("team", "round", "upload"):
        folder = "controls" if one.control and one.state == Submission.State.SCORED else compared.get(one, "other")
        endings = "".join(f".{slugify(ending)}" for ending in Path(one.upload.file_name).suffixes[-2:])
        places[one] = f"{folder}/{one.pk}-{slugify(one.entrant) or 'team'}{endings}"
    return places


def _write_texts(challenge: Challenge, places: dict[Submission, str], folder: Path) -> None:
    def cells(values: Iterable[object]) -> list[str]:
        return ["" if value is None else as_text(str(value)) for value in values]

    def table(name: str, columns: tuple[str, ...], rows: Iterable[object]) -> None:
        write_table(folder / name, columns, (cells(getattr(row, column) for column in columns) for row in rows))

    rows = (cells([place, *(getattr(one, column) for column in SUBMISSION_COLUMNS)]) for one, place in places.items())
    write_table(folder / "submissions.tsv", ("file", *SUBMISSION_COLUMNS), rows)
    table("audit.tsv", ("at", "actor", "action", "detail"), challenge.events.order_by("id"))
    table("rounds.tsv", ("number", "opens_at", "deadline", "daily_quota", "total_quota"), challenge.rounds.all())
    table("teams.tsv", ("name", "accepted_rules", "disqualified_for"), challenge.teams.all())
    table("rules.tsv", ("version", "created_at", "text"), challenge.rules.order_by("version"))
    table("pages.tsv", ("title", "text"), challenge.pages.all())
    table("announcements.tsv", ("created_at", "title", "text"), challenge.announcements.all())
    table(
        "verdicts.tsv",
        ("gene", "term", "mark", "reference", "note", "given_by"),
        challenge.verdicts.select_related("curator"),
    )
    table("corrections.tsv", ("created_at", "scorer_version", "reason"), challenge.corrections.all())
    folders = {place.partition("/")[0] for place in places.values()}
    controls = " controls/*" * ("controls" in folders)
    commands = (
        f"funcarena score challenge {name}/*{controls} --out results-{name}\n"
        for name in sorted(folders - {"controls", "other"})
    )
    (folder / "README.md").write_text(
        f"# {challenge.title}\n\nThis archive holds private data. The salt of the truth hashes is `{challenge.salt}`.\n"
        f"To compute the leaderboards again:\n\n```sh\n{''.join(commands)}```\n",
        "utf-8",
    )
