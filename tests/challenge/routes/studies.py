"""Who may use the routes of studies and of a leaderboard's robustness."""

from django.core.files.base import ContentFile
from django.core.files.storage import default_storage

from challenge.storage.tables import store_tables
from challenge.studies import store
from scoring.core.standard import Standard
from scoring.formats.tables import OutputTable
from tests.challenge.routes.core import board, each
from tests.challenge.routes.stages import INSIDERS, ORGANIZER


def prepare(world, stage):
    """Stored as they are, since running the methods at every stage would show nothing more."""
    first, *others = world.built.gene_ids
    standard = store.store_standard(Standard({"known": frozenset([first])}, frozenset(others)))
    study = world.challenge.studies.create(name="gold", term="SIM:0000001", state="done", standard=standard)
    analysis = study.analyses.create(
        kind="methods",
        state="done",
        notes=[first],
        tables=store_tables({"candidates": OutputTable(["gene"], [[first]])}),
        figures={"plates.svg": default_storage.save("studies/plates.svg", ContentFile(f"<svg>{first}</svg>".encode()))},
    )
    assay = study.analyses.create(kind="petite", state="failed")
    return {
        "study": study.pk,
        "assay": assay.pk,
        "analysis": [analysis.pk, "methods"],
        "finding": "candidates",
        "drawing": "plates.svg",
    }


ACCESS = {
    **each("remove-assay api:RemoveAssay", ORGANIZER),
    **each("robustness api:BoardRobustness api:BoardPairOrders api:BoardWithLater", board),
    **each(
        """studies study study-analysis start-study add-tier add-assay plan-plates remove-study
        api:Studies api:StudyTiers api:StudyStandard api:StudyAnalyses api:StudyTable api:StudyFigure
        api:AddAssay api:PlanPlates api:RemoveStudy""",
        INSIDERS,
    ),
}
