"""The demo's study: one turn of the loop, with a simulated laboratory."""

from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from django.core.files.base import ContentFile

from anonymize.laboratory import laboratory_order
from anonymize.sets.knowledge import Knowledge
from anonymize.sets.standards import derive_from_challenge, gained_genes
from anonymize.simulate.assays import Fitness, growth_curves, petite_counts
from challenge.accounts.models import User
from challenge.challenges.archives import open_built
from challenge.challenges.models import Challenge
from challenge.storage.tables import load_table
from challenge.studies import services
from challenge.studies.analyses import run_analysis
from challenge.studies.models import Analysis, Study
from scoring.core.standard import Standard
from scoring.formats.tables import OutputTable
from scoring.methods.one_term import ENSEMBLE, TermMethods
from scoring.studies.assays.wells import GLYCEROL
from scoring.studies.loop import train
from scoring.studies.sheet import laboratory_sheet

PLATES = 2
EARLY, ASSAYED, LATER = "early", "assay", "later"
DEFECTS = (Fitness(rate=0), Fitness(rate=0.75, capacity=0.6), Fitness(rate=0.85))


def add_to_demo(challenge: Challenge, organizer: User) -> None:
    """`challenge` is finished and revealed. The demo waits for any jobs that this queues."""
    built, random = open_built(challenge), np.random.default_rng(0)
    release, known = built.release, Knowledge.load(built)
    gains = built.sets[LATER].counts(len(release.terms))[0] * np.char.startswith(release.term_categories, "BP")
    term, term_name = release.terms.names[gains.argmax()], release.term_names[gains.argmax()]
    annotated = derive_from_challenge(known, term)
    involved = sorted(annotated.versions[0].positives | gained_genes(built, LATER, term))
    # As in the paper, the first tier has only a third of the function's genes, and most others pass for negatives.
    early = frozenset(sorted(annotated.versions[0].positives)[::3])
    standard = Standard({EARLY: early}, frozenset(annotated.genes) - early)

    ranking = train(TermMethods(release), standard.versions[0], built.gene_ids)[ENSEMBLE]
    plates = laboratory_sheet(standard, ranking, laboratory_order(known, term, PLATES, 1, ())).tables["plates"]
    counts = petite_counts(plates, {gene: random.uniform(1.4, 2.2) for gene in involved}, random)
    curves = growth_curves(plates, {(gene, GLYCEROL): DEFECTS[at % 3] for at, gene in enumerate(involved)}, random)

    with challenge.locked():
        about = {"term": term, "term_name": term_name, "state": Study.State.DONE, "plates": PLATES}
        study = services.open_study(challenge, organizer, "simulated-process", **about)
    petite = services.add_assay(study, organizer, Analysis.Kind.PETITE, _file("simulated-colonies.csv", counts))
    services.add_assay(study, organizer, Analysis.Kind.GROWTH, _file("simulated-curves.csv", curves))
    # Here and now, since the next tier needs its verdicts.
    run_analysis.run(petite.pk)
    petite.refresh_from_db()
    verdicts = load_table(petite.tables["verdicts"]).records()
    standard = standard.with_tier(ASSAYED, (row["gene"] for row in verdicts if row["confirmed"] == "yes"))
    standard = standard.with_tier(LATER, involved)
    sources = {
        EARLY: "A third of the challenge's annotations, to simulate early knowledge",
        ASSAYED: f"Confirmed by the assay {petite.about}",
        LATER: f"The other annotations, with those of the snapshot {LATER}",
    }
    with challenge.locked():
        services.save_standard(study, organizer, standard, sources)


def _file(name: str, table: OutputTable) -> ContentFile[bytes]:
    with TemporaryDirectory() as scratch:
        table.write(path := Path(scratch, name))
        return ContentFile(path.read_bytes(), name)
