"""The jobs that make a challenge's report and a term's evidence."""

import hashlib
from datetime import timedelta
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

from django.db.models import Exists, Min, OuterRef, QuerySet
from django.dispatch import receiver
from django.utils import timezone

from challenge.accounts.models import User
from challenge.audit.log import record
from challenge.challenges.archives import open_built, pack
from challenge.challenges.models import Challenge, TruthSet
from challenge.jobs.models import Job
from challenge.jobs.tasks import task
from challenge.refusal import Refused
from challenge.reports.folders import FOLDER, folder_of
from challenge.reports.models import Evidence, Report, StoredDocument
from challenge.results.entries import open_entry
from challenge.results.models import Placing
from challenge.results.signals import boards_refreshed
from challenge.storage.discarding import discard
from challenge.submissions.models import Submission
from challenge.teams.models import Role
from scoring.errors import InputError
lazy from anonymize.report import report_on
lazy from scoring.report.browser import Browser
lazy from scoring.report.entries import ReportEntry
lazy from scoring.report.evidence import make_evidence

DRAWINGS_AT_ONCE, DRAWINGS_A_DAY = 5, 50


class Counted(NamedTuple):
    name: str
    submission: Submission
    rounds: list[int]


def why_no_report(challenge: Challenge) -> str:
    """Empty if one can be made."""
    if challenge.build and not challenge.sets.filter(kind=TruthSet.Kind.HELD_OUT).exists():
        return "A report needs held-out genes, and this challenge has none."
    return "" if _counted(challenge) else "A report needs a round whose results are out, and there is none yet."


def request_report(challenge: Challenge, actor: User | None) -> Report:
    with challenge.locked():
        if reason := why_no_report(challenge):
            raise Refused(reason)
        if pending := challenge.reports.filter(state=Report.State.PENDING).first():
            return pending
        report = challenge.reports.create()
        record(challenge, actor, "requested a report")
        write_report.enqueue(report.pk, "Make the report", challenge.job_scope)
    return report


@receiver(boards_refreshed)
def keep_current(challenge: Challenge, **signal: Any) -> None:
    """Once there is a report, it follows the boards: a withdrawn entry must not live on in the browser."""
    latest = challenge.reports.first()
    if latest and (counted := _counted(challenge)) and latest.fingerprint != fingerprint(challenge, counted):
        request_report(challenge, None)


def fingerprint(challenge: Challenge, counted: list[Counted] | None = None) -> str:
    entries = [(one.name, one.submission.pk, one.rounds) for one in counted or _counted(challenge)]
    # The boards' scorer, so that a newer one alone remakes nothing.
    scorer = _placings(challenge).aggregate(version=Min("result__scorer_version"))["version"]
    return hashlib.sha256(repr((entries, challenge.build_id, scorer)).encode()).hexdigest()


def request_evidence(report: Report, term: str, actor: User) -> Evidence:
    """A term's evidence is drawn once for each report, whoever asks and however often."""
    challenge = report.challenge
    with challenge.locked():
        report.refresh_from_db()
        evidence, created = report.evidence.get_or_create(term=term)
        if created or evidence.move(Evidence.State.PENDING, problem=""):
            _check_drawings(challenge, actor)
            record(challenge, actor, "requested a term's evidence", term)
            write_evidence.enqueue(evidence.pk, f"Draw {evidence}", challenge.job_scope, _owner(actor))
    return evidence


def _owner(person: User) -> str:
    return f"person {person.pk}"


def _check_drawings(challenge: Challenge, reader: User) -> None:
    own = write_evidence.jobs().filter(owner=_owner(reader))
    if own.filter(state__in=Job.ACTIVE).count() >= DRAWINGS_AT_ONCE:
        raise Refused(f"You are waiting for {DRAWINGS_AT_ONCE} drawings already. Ask again when one is ready.", 429)
    insider = challenge.seats.filter(user=reader, role__in=(Role.ORGANIZER, Role.CURATOR)).exists()
    if not insider and own.filter(created_at__gt=timezone.now() - timedelta(days=1)).count() >= DRAWINGS_A_DAY:
        raise Refused(f"You can ask for {DRAWINGS_A_DAY} new drawings a day.", 429)


@task("make-report", on_failure=Report.fail)
def write_report(report_id: int) -> None:
    if not (report := Report.waiting(report_id)):
        return
    challenge, counted = report.challenge, _counted(report.challenge)
    Report.objects.filter(pk=report_id).update(fingerprint=fingerprint(challenge, counted))
    built = open_built(challenge)
    entries = [
        ReportEntry(one.name, tuple(one.rounds), partial(open_entry, one.submission, built.release)) for one in counted
    ]
    with TemporaryDirectory() as scratch:
        try:
            report_on(built, entries, Path(scratch, FOLDER))
        except InputError as error:
            Report.fail(report_id, error.cause)
        else:
            _finish(challenge, report, Path(scratch))
    # The boards may have changed while this ran.
    keep_current(Challenge.objects.get(pk=challenge.pk))


@task("draw-evidence", on_failure=Evidence.fail)
def write_evidence(evidence_id: int) -> None:
    if not (evidence := Evidence.waiting(evidence_id)):
        return
    built = open_built(evidence.report.challenge)
    with TemporaryDirectory() as scratch:
        make_evidence(built, Browser(folder_of(evidence.report)), evidence.term, Path(scratch, FOLDER))
        _finish(evidence.report.challenge, evidence, Path(scratch))


def _finish(challenge: Challenge, document: StoredDocument, scratch: Path) -> None:
    archive = pack(scratch, [FOLDER], "reports")
    with challenge.locked():
        if not document.move(StoredDocument.State.DONE, archive=archive):
            discard([archive])


def drop_old_reports() -> None:
    """For the sweep. Only a challenge's latest finished report can be opened."""
    newer = Report.objects.filter(challenge=OuterRef("challenge"), pk__gt=OuterRef("pk"), state=Report.State.DONE)
    for report in Report.objects.filter(Exists(newer)).select_related("challenge"):
        with report.challenge.locked():
            report.delete()


def _placings(challenge: Challenge) -> QuerySet[Placing]:
    return Placing.objects.filter(
        board__round__challenge=challenge,
        board__round__results_shown_at__isnull=False,
        board__truth__kind=TruthSet.Kind.HELD_OUT,
        status=Placing.Status.COMPARED,
    )


def _counted(challenge: Challenge) -> list[Counted]:
    """The entries on the held-out boards that are out, the teams' before the controls."""
    placings = _placings(challenge).select_related("board__round", "submission__team", "submission__upload")
    counted: dict[int, Counted] = {}
    owners: dict[str, int | None] = {}
    for placing in placings.defer("standings").order_by(
        "submission__control", "submission__team", "board__round__number"
    ):
        submission, name = placing.submission, placing.submission.entrant
        # A team may have named itself after a control.
        while owners.setdefault(name, submission.team_id) != submission.team_id:
            name += " (control)"
        counted.setdefault(submission.pk, Counted(name, submission, [])).rounds.append(placing.board.round.number)
    return list(counted.values())
