import io
import shutil

import numpy as np
import pytest
from django.core.files.storage import default_storage
from django.core.files.uploadedfile import SimpleUploadedFile
from sklearn.metrics import average_precision_score

from anonymize.config import GoldStandard, validate
from anonymize.sets.knowledge import Knowledge
from anonymize.sets.standards import read_attached, write_attached
from anonymize.simulate.assays import petite_counts
from challenge.jobs.models import Job
from challenge.reports.curation import give_verdict
from challenge.results.boards import request_refresh
from challenge.studies.models import Analysis, Study
from challenge.workflows.folders import publish_folder
from scoring.built.private import BuiltChallenge, write_manifest
from scoring.formats.tables import OutputTable
from tests.challenge.world import remove_all_discarded


@pytest.fixture(scope="module")
def term(built):
    release = built.release
    sizes = built.sets["held-out"].counts(len(release.terms))[0] * np.char.startswith(release.term_categories, "BP")
    return release.terms.names[sizes.argmax()]


@pytest.fixture
def undrawn(monkeypatch):
    monkeypatch.setattr("challenge.studies.store.store_figures", lambda findings: {})


def upload(text, name="genes.txt"):
    return SimpleUploadedFile(name, text.encode())


def start(world, term, **fields):
    study = world.post("organizer", "studies/", 201, name="gold", term=term, **fields)["id"]
    world.run_jobs()
    return f"studies/{study}/"


def rows(world, study, analysis, name):
    return world.get("curator", f"{study}analyses/{analysis}/tables/{name}/", page_size=1000)["results"]


def test_one_turn_of_the_loop(entered, term, tmp_path):
    world, study = entered, start(entered, term)
    first_run, before = Analysis.objects.get(kind="methods"), rows(world, study, "entries", "versions")
    assert {row["method"] for row in before} == {"Ours", "Theirs", "Straw man (control)", "Labels only (control)"}
    candidates, wells = (rows(world, study, "methods", name) for name in ("candidates", "plates"))
    true = [row["gene"] for row in candidates[:4]]
    plates = OutputTable(list(wells[0]), [list(well.values()) for well in wells])
    petite_counts(plates, dict.fromkeys(true, 2), np.random.default_rng(0)).write(tmp_path / "counts.csv")
    counts = upload((tmp_path / "counts.csv").read_text(), "<b>counts.csv")
    assay = world.post("curator", f"{study}assays/", 201, assay="petite", file=counts)["id"]
    world.run_jobs()
    assert world.post("organizer", f"{study}tiers/", name="round 1", source=f"assay:{assay}")["message"].startswith(
        "Newly positive genes: 4 of"
    )
    world.run_jobs()

    standard = world.get("curator", f"{study}standard/", page_size=1000)["results"]
    assert {row["gene"] for row in standard if row["status"] == "round 1"} == set(true)
    assert len({row["auprc"] for row in rows(world, study, "methods", "loop") if row["method"] == "ensemble"}) == 4
    fresh = {row["gene"] for row in rows(world, study, "methods", "candidates") if row["class"] != "positive control"}
    assert len(fresh - {row["gene"] for row in candidates}) == 44
    assert rows(world, study, first_run.pk, "plates") == wells

    after, built = rows(world, study, "entries", "versions"), world.built
    assert after[: len(before)] == before
    teams = [row["p10r"] for row in after if row["version"] == "round 1" and "control" not in row["method"]]
    assert f"to {np.mean(teams):.3f}" in Analysis.objects.get(kind="entries").notes[1]
    at = built.release.terms.position(term)
    released = {built.gene_ids[gene] for gene in built.release.labels.of_terms(at, at + 1).genes}
    judged = sorted({row["gene"] for row in standard} - released)
    positives = {row["gene"] for row in standard if row["status"] != "negative"}
    scores = dict(zip(built.gene_ids, np.load(io.BytesIO(world.predictions(skill=9)))[:, at], strict=True))
    ours = next(row for row in after if (row["method"], row["version"]) == ("Ours", "round 1"))
    assert ours["auprc"] == pytest.approx(
        average_precision_score([g in positives for g in judged], [scores[g] for g in judged])
    )

    pk = Study.objects.get().pk
    assert "&lt;b&gt;counts.csv" in world.page("curator", "study", pk)
    assert "favours that method" in world.page("curator", "study-analysis", pk, "methods")
    assert true[0] in world.page("curator", "study-analysis", pk, assay)
    figure = world.client("curator").get(world.url("api:StudyFigure", pk, "methods", "loop.svg"))
    assert (figure["Content-Type"], b"<svg" in figure.getvalue()) == ("image/svg+xml", True)
    assert "default-src 'none'" in figure["Content-Security-Policy"]
    actions = {event["action"] for event in world.get("organizer", "audit/")["results"]}
    assert {"viewed a hidden analysis", "added a tier to the study gold"} <= actions


def test_tiers_from_curators_snapshots_and_files(world, term, undrawn):
    study = start(world, term)
    negatives = [row["gene"] for row in world.get("curator", f"{study}standard/", page_size=1000)["results"][-3:]]
    world.post("curator", f"{study}tiers/", 409, name="curated", source="curators")
    for gene, mark in zip(negatives, ("true", "false"), strict=False):
        give_verdict(world.challenge, world.curator, gene, term, mark, "PMID:1")
    world.post("curator", f"{study}tiers/", name="curated", source="curators")
    symbol = f"sim{int(negatives[2][4:])}p"
    assert (
        "'nobody'"
        in world.post("curator", f"{study}tiers/", name="listed", file=upload(f"{symbol}\nnobody\n"))["message"]
    )
    world.post("curator", f"{study}tiers/", name="snapshot", source="set:later")
    stored = default_storage.listdir("studies")
    refusal = world.post("curator", f"{study}tiers/", 400, name="x", file=upload("a,1\n"))["detail"]
    assert default_storage.listdir("studies") == stored
    assert refusal.startswith("genes.txt, line 1: list one gene a line")
    world.post("curator", f"{study}tiers/", 409, name="Listed", file=upload(negatives[1]))
    tiers = world.get("curator", f"{study}tiers/")["results"]
    assert [(tier["name"], tier["added"]) for tier in tiers[1:3]] == [("curated", 1), ("listed", 1)]
    assert [tier["name"] for tier in tiers[3:]] == ["snapshot"]
    assert Analysis.objects.filter(kind="methods", state="pending").count() == 1


def test_bad_files_say_why_and_free_the_name(world, term, undrawn):
    start(world, term, file=upload("SIMG000001,T\nSIMG000002,T\n", "gold.csv"))
    assert Study.objects.get().problem.startswith("gold.csv: there is no negative gene")
    failed = start(world, term, file=upload("nobody\n"))
    assert "could not be started: genes.txt" in world.page("organizer", "study", Study.objects.get().pk)
    world.post("curator", f"{failed}remove/")
    refusal = world.post("organizer", "studies/", 400, name="gold", term="GO:1", withhold=f"{term}, GO:2")
    assert refusal == {
        "term": ["'GO:1' is not a current term of the ontology."],
        "withhold": ["'GO:2' is not a current term of the ontology."],
    }
    assert not Study.objects.exists()
    study = start(world, term)
    world.post("curator", f"{study}remove/", 409)
    assert "assay:ID" not in world.page("organizer", "add-tier", Study.objects.get().pk)
    world.post("organizer", "studies/", 409, name="GOLD", term=term)
    world.post("organizer", f"{study}assays/", assay="petite", file=upload("gene,petite,total\nWT,5,4\n", "c.csv"))
    world.post("organizer", f"{study}plan/", 400, expression="domains")
    world.post("organizer", f"{study}plan/", plates=1)
    world.run_jobs()
    assert Analysis.objects.get(kind="petite").problem.startswith("c.csv, line 2: there are more petite")
    assert len(rows(world, study, "methods", "plates")) == 96


def test_a_study_starts_from_a_terms_name_and_a_plain_list(world, term, undrawn):
    release = world.built.release
    at = release.terms.position(term)
    annotated = [world.built.gene_ids[gene] for gene in release.labels.of_terms(at, at + 1).genes]
    study = start(world, release.term_names[at].upper(), file=upload("\n".join(["gene", *annotated[:3]])))
    assert Study.objects.get().term == term
    listed, rest = world.get("curator", f"{study}tiers/")["results"]
    assert (listed["positives"], listed["source"]) == (3, "The file genes.txt")
    assert rest["positives"] >= len(annotated)
    assert listed["negatives"] == rest["negatives"] + rest["added"]


def test_new_entries_are_scored_and_unchanged_ones_cost_nothing(world, term, undrawn):
    study = start(world, term)
    world.submit("rival")
    world.run_jobs()
    assert "Theirs" in {row["method"] for row in rows(world, study, "entries", "versions")}
    assert Analysis.objects.filter(kind="entries").count() == 1
    world.get("curator", f"{study}analyses/")
    assert world.challenge.events.filter(action="viewed a hidden analysis", detail__endswith="its analyses").exists()
    jobs = Job.objects.count()
    request_refresh(world.challenge)
    world.run_jobs()
    assert Job.objects.count() == jobs + 1


def test_among_many_entries_an_upload_waits_for_the_rounds_results(world, term, undrawn, monkeypatch):
    monkeypatch.setattr("challenge.studies.upkeep.FEW_ENTRIES", 2)
    study = start(world, term)
    world.submit("rival")
    world.run_jobs()
    assert "Theirs" not in {row["method"] for row in rows(world, study, "entries", "versions")}
    world.close()
    assert "Theirs" in {row["method"] for row in rows(world, study, "entries", "versions")}


def test_a_published_folder_brings_its_standard_and_later_its_new_tier(world, term, tmp_path, undrawn):
    folder, genes = shutil.copytree(world.built.path, tmp_path / "built"), world.built.gene_ids
    text = "".join(f"{gene},{'first' if at < 9 else 'negative'}\n" for at, gene in enumerate(genes))
    for content, tiers in ((text, ["first"]), (f"{text}{genes[20]},second\n", ["first", "second"])):
        (tmp_path / "gold.csv").write_text(content)
        built, section = (
            BuiltChallenge(folder),
            validate(GoldStandard, {"name": "g", "term": term, "file": "gold.csv"}, tmp_path),
        )
        write_attached(read_attached([section], Knowledge.load(built), built.standards), built.private, built.manifest)
        write_manifest(built.private, built.manifest)
        publish_folder(folder, slug="sim")
        world.run_jobs()
        assert [tier.name for tier in Study.objects.get().tiers.all()] == tiers
    assert sorted(world.challenge.sets.values_list("name", flat=True)) == ["held-out", "later", "live", "training"]


def test_an_organizer_removes_an_assay_and_then_its_study(world, term, undrawn):
    study = start(world, term)
    first = rows(world, study, "methods", "candidates")[0]["gene"]
    counts = "gene,petite,total\n" + "WT,10,100\n" * 6 + f"{first},10,100\n" * 6
    assay = world.post("curator", f"{study}assays/", assay="petite", file=upload(counts, "c.csv"))["id"]
    world.run_jobs()
    stored = Analysis.objects.get(pk=assay).stored_names()
    world.post("curator", f"{study}plan/")
    assert Analysis.objects.get(kind="methods", state="pending").inputs["verdicts"]
    world.post("organizer", f"{study}assays/{assay}/remove/")
    assert Analysis.objects.get(kind="methods", state="pending").inputs["verdicts"] == []
    stored += Study.objects.get().stored_names()
    world.post("organizer", f"{study}remove/")
    world.run_jobs()
    remove_all_discarded()
    assert (Study.objects.count(), len(stored), any(map(default_storage.exists, stored))) == (0, 3, False)
