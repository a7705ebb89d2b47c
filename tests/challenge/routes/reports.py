"""Who may use the routes of the report, of curation and of the browser."""

from django.core.files.base import ContentFile

from challenge.reports.curation import give_verdict
from challenge.reports.outside import add_outside_list
from tests.challenge.reports.made import add_report
from tests.challenge.routes.stages import CHALLENGE_REVEALED, INSIDERS, ORGANIZER, SIGNED_IN, once_revealed


def prepare(world, stage):
    """A report is there at every stage, so that only the policy can keep anyone from it."""
    add_report(world)
    gene, challenge, curator = world.browser.shortlist()[0]["gene"], world.challenge, world.curator
    give_verdict(challenge, curator, gene, world.term, "unknown", "")
    outside, _ = add_outside_list(challenge, curator, world.browser, world.term, "A list", ContentFile(gene.encode()))
    # By its alias: a link to the sign-in repeats the path, where a real id would pass for a leak.
    alias = world.browser.gene(gene)["alias"]
    own = {"term": world.term, "gene": alias, "outside_list": outside.pk, "evidence": world.evidence.pk}
    own |= {"table": "shortlist", "file": "tables/shortlist.tsv"}
    of_evidence = {("evidence-file", "file"): "tables/genes.tsv", ("api:EvidenceTable", "table"): "genes"}
    keyed = {(name, key): value for name in ACCESS for key, value in own.items()} | of_evidence
    return keyed | {key: value for key, value in own.items() if key != "term"}


def readers_signed_in(stage, keys):
    return SIGNED_IN if stage in CHALLENGE_REVEALED else INSIDERS


READERS = once_revealed(INSIDERS)
ACCESS = {
    **dict.fromkeys(("make-report", "set-links", "api:SetLinks"), ORGANIZER),
    "api:LatestReport": {"get": INSIDERS, "post": ORGANIZER},
    **dict.fromkeys(("report", "report-file", "api:ReportFile", "api:ReportTable"), INSIDERS),
    **dict.fromkeys(("curation", "api:Shortlist", "api:CuratedPrecision", "api:Verdicts"), INSIDERS),
    **dict.fromkeys(("give-verdict", "api:GiveVerdict"), INSIDERS),
    **dict.fromkeys(("add-outside-list", "remove-outside-list", "api:RemoveOutsideList"), INSIDERS),
    **dict.fromkeys(("browse", "browse-gene", "browse-term", "evidence", "evidence-file"), READERS),
    **dict.fromkeys(("api:Search", "api:GeneAnnotations", "api:GenePredictions", "api:EvidenceTable"), READERS),
    **dict.fromkeys(("api:TermGenes", "api:TermPredictions", "api:TermCurves"), READERS),
    "draw-evidence": readers_signed_in,
    "api:TermEvidence": {"get": READERS, "post": readers_signed_in},
    "api:Overlaps": {"get": READERS, "post": INSIDERS},
}
