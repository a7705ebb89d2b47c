"""Start a study, grow its standard, and ask for its analyses. Workers do the work; see analyses.py."""

from collections import Counter
from collections.abc import Collection, Mapping
from typing import Any

from django.core.files import File

from challenge.accounts.models import User
from challenge.audit.log import record
from challenge.challenges.archives import open_built
from challenge.challenges.models import Challenge
from challenge.jobs.tasks import task
from challenge.refusal import Refused, refuse_if
from challenge.results.models import Placing
from challenge.storage.discarding import discard
from challenge.storage.files import local_copy
from challenge.studies import store
from challenge.studies.analyses import request_analysis
from challenge.studies.models import Analysis, Study
from scoring.core.standard import Standard
from scoring.errors import InputError
lazy from anonymize.sets.knowledge import Knowledge
lazy from anonymize.sets.standards import FIRST_TIER, LISTED_TIER, derive_from_challenge, withholding_terms
lazy from anonymize.sources.naming import naming_within
lazy from scoring.formats.account import Account
lazy from scoring.formats.standards import is_gene_list, read_confirmed, read_standard, unused_rows
lazy from scoring.studies.derive import find_term


def start_study(
    challenge: Challenge, actor: User, name: str, term: str, file: File[Any] | None, withhold: list[str]
) -> Study:
    """What the file does not say is derived from the annotations that the challenge was built on."""
    inputs = {"file": store.store_upload(file) if file else None, "withhold": withhold}
    with challenge.locked():
        study = open_study(challenge, actor, name=name, term=term, inputs=inputs)
        prepare_study.enqueue(study.pk, f"Prepare {study}", challenge.job_scope)
    return study


def why_no_study(challenge: Challenge) -> str:
    return "" if challenge.published else "Publish the challenge first: until then, its genes and terms may change."


def open_study(challenge: Challenge, actor: User | None, name: str, **fields: Any) -> Study:
    """Call it under the challenge's lock."""
    refuse_if(why_no_study(challenge))
    namesakes = challenge.studies.filter(name__iexact=name)
    namesakes.filter(state=Study.State.FAILED).delete()
    if namesakes.exists():
        raise Refused(f"There is a study named {name} already.")
    study = challenge.studies.create(name=name, **fields)
    record(challenge, actor, f"started {study}", study.term)
    return study


@task("prepare-study", on_failure=Study.fail)
def prepare_study(study_id: int) -> None:
    if not (study := Study.waiting(study_id)):
        return
    known = Knowledge.load(open_built(study.challenge))
    try:
        term = known.ontology.terms[find_term(known.ontology, study.term)]
        standard, sources, notes = _first_standard(known, term.id, study.inputs["file"], study.inputs["withhold"])
    except InputError as error:
        Study.fail(study_id, str(error))
        return
    with study.challenge.locked():
        if study.move(Study.State.DONE, term=term.id, term_name=term.name, notes=notes):
            save_standard(study, None, standard, sources)


def _first_standard(
    known: Knowledge, term: str, file: store.Source | None, withhold: list[str]
) -> tuple[Standard, dict[str, str], list[str]]:
    """The standard, where each of its tiers is from, and notes on the file."""
    sources = {FIRST_TIER: "The challenge's annotations"}
    if not file:
        return derive_from_challenge(known, term, withhold), sources, []
    origin, naming = f"The file {file[0]}", naming_within(known.names, known.rows)
    with local_copy(*file) as path:
        account = Account("", path)
        if is_gene_list(path):
            standard = derive_from_challenge(known, term, withhold, read_confirmed(account, naming))
            sources[LISTED_TIER] = origin
        else:
            standard = withholding_terms(read_standard(account, naming), known, withhold)
            sources = dict.fromkeys(standard.tiers, origin)
    return standard, sources, unused_rows(account)


def remove_study(study: Study, actor: User) -> None:
    challenge = study.challenge
    from_build = {name.lower() for name in open_built(challenge).manifest.get("standards", {})} & {study.name.lower()}
    with challenge.locked():
        study.refresh_from_db()
        record(challenge, actor, f"removed {study}", study.problem)
        challenge.dismissed_standards = sorted({*challenge.dismissed_standards, *from_build})
        challenge.save(update_fields=["dismissed_standards"])
        erase_study(study)


def erase_study(study: Study) -> None:
    """Hold the challenge's lock."""
    discard({inputs.get("standard", "") for inputs in study.analyses.values_list("inputs", flat=True)})
    study.analyses.all().delete()
    study.tiers.all().delete()
    study.delete()


def remove_assay(assay: Analysis, actor: User) -> None:
    """A tier that was made from it stays."""
    study = assay.study
    with study.challenge.locked():
        assay.refresh_from_db()
        record(study.challenge, actor, f"removed an assay from {study}", assay)
        assay.delete()
        if assay.state == Analysis.State.DONE:
            study.refresh_from_db()
            # Its genes are untested again.
            _request_methods(study)


def add_tier(study: Study, actor: User, name: str, genes: Collection[str], source: str) -> int:
    """Returns how many of the genes are newly positive."""
    with study.challenge.locked():
        _require_ready(study)
        try:
            grown = store.load_standard(study.standard).with_tier(name, genes)
        except InputError as error:
            raise Refused(f"{error.cause[0].upper()}{error.cause[1:]}.") from None
        save_standard(study, actor, grown, {name.strip(): source})
    return len(grown.tiers[name.strip()])


def save_standard(study: Study, actor: User | None, standard: Standard, sources: Mapping[str, str]) -> None:
    """`standard` extends the study's own, and `sources` says where each new tier is from. Hold the challenge's lock."""
    study.standard = store.store_standard(standard)
    study.save(update_fields=["standard"])
    for at in range(study.tiers.count(), len(standard.versions)):
        name, positives, negatives = standard.versions[at]
        added = len(positives) - (len(standard.versions[at - 1].positives) if at else 0)
        counts = {"added": added, "positives": len(positives), "negatives": len(negatives)}
        study.tiers.create(number=at + 1, name=name, source=sources[name], **counts)
        record(study.challenge, actor, f"added a tier to {study}", f"{name}, {added} genes. {sources[name]}")
    _request_methods(study)
    request_entries(study, compared_entries(study.challenge))


def plan_plates(study: Study, actor: User, **changes: Any) -> None:
    """Any of `plates`, `controls` and `expression` may change."""
    with study.challenge.locked():
        _require_ready(study)
        Study.objects.filter(pk=study.pk).update(**changes)
        study.refresh_from_db()
        record(study.challenge, actor, f"planned plates for {study}", f"{study.plates} plates")
        _request_methods(study)
        # This is also the way to try again after a failure.
        study.analyses.filter(kind=Analysis.Kind.ENTRIES, state=Analysis.State.FAILED).delete()
        request_entries(study, compared_entries(study.challenge))


def add_assay(
    study: Study, actor: User, kind: str, file: File[Any], layout: File[Any] | None = None, wild_type: str = ""
) -> Analysis:
    source = store.store_upload(file)
    inputs = {"file": source, "layout": store.store_upload(layout) if layout else None, "wild_type": wild_type}
    with study.challenge.locked():
        _require_ready(study)
        assay = request_analysis(study, kind, source[0], inputs)
        record(study.challenge, actor, f"added an assay to {study}", assay)
    return assay


def compared_entries(challenge: Challenge) -> list[list[Any]]:
    """The id and a distinct name of each submission that is on a leaderboard."""
    placings = Placing.objects.filter(board__round__challenge=challenge, status=Placing.Status.COMPARED)
    found = challenge.submissions.filter(pk__in=placings.values("submission")).select_related("team", "round")
    submissions = list(found.defer("receipt").order_by("pk"))
    several_rounds = len({one.round_id for one in submissions} - {None}) > 1
    names = {
        one.pk: one.entrant
        + (" (control)" if one.control else "")
        + (f", round {one.round.number}" if one.round and several_rounds else "")
        for one in submissions
    }
    uses = Counter(names.values())
    return [[pk, name if uses[name] == 1 else f"{name} (entry {pk})"] for pk, name in names.items()]


def request_entries(study: Study, entries: list[list[Any]]) -> None:
    """Does nothing if neither the standard nor the entries have changed. Hold the challenge's lock."""
    inputs = {"standard": study.standard, "entries": entries}
    newest = study.analyses.filter(kind=Analysis.Kind.ENTRIES).first()
    if entries and not (newest and newest.inputs == inputs):
        request_analysis(study, Analysis.Kind.ENTRIES, f"up to the tier “{study.tiers.last()}”", inputs)


def _request_methods(study: Study) -> None:
    assays = study.analyses.filter(kind__in=Analysis.ASSAYS, state=Analysis.State.DONE)
    inputs = {name: getattr(study, name) for name in ("standard", "plates", "controls", "expression")}
    inputs["verdicts"] = [assay.tables["verdicts"] for assay in assays]
    request_analysis(study, Analysis.Kind.METHODS, f"up to the tier “{study.tiers.last()}”", inputs)


def _require_ready(study: Study) -> None:
    study.refresh_from_db()
    if study.state != Study.State.DONE:
        raise Refused("This study has no standard yet.")
