import hashlib
import io
import shutil
import zipfile

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from anonymize.config import read_config
from anonymize.designs.build import build
from challenge.refusal import Refused
from challenge.workflows.folders import publish_folder
from tests.challenge.world import World


@pytest.fixture
def draft(db, built):
    return World(built, draft=True)


@pytest.fixture
def file(sources):
    return lambda name: SimpleUploadedFile(name, sources.with_name(name).read_bytes())


def outcome(world, path, status=201, **fields):
    number = world.post("organizer", path, status, **fields)["id"]
    world.run_jobs()
    return world.get("organizer", f"builds/{number}/")


def test_a_form_builds_a_challenge_that_can_be_reviewed_and_published(draft, file):
    draft.post("organizer", "rounds/1/delete/")
    built = outcome(
        draft,
        "builds/form/",
        ontology=file("ontology.obo"),
        annotations=file("annotations.gaf"),
        identifiers=file("identifiers.tsv"),
        columns="id, 2 3",
        networks=[file("interactions.tsv")],
        properties=[file("domains.tsv"), file("phenotypes.tsv")],
        held_out=25,
    )
    assert (built["state"], built["facts"]["held_out"], len(built["facts"]["data"])) == ("done", 150, 3)
    page = draft.page("organizer", "build", built["id"])
    assert all(text in page for text in ("Leak scan: no real name", "evidence IEA", "BP 3-10", "domains.tsv"))
    release = zipfile.ZipFile(io.BytesIO(draft.get("organizer", "release.zip")))
    assert "release/data/properties-2.tsv" in release.namelist()
    assert not any(b"domains" in name.encode() + release.read(name) for name in release.namelist())
    draft.post("organizer", "publish/")
    assert [one["name"] for one in draft.get("anonymous", "")["sets"]] == ["held-out", "training"]
    assert (
        "can no longer change"
        in draft.post("organizer", "builds/", 409, settings=file("challenge.toml"), sources=[file("later.gaf")])[
            "detail"
        ]
    )


def test_uploaded_settings_build_the_same_release_as_the_command(draft, sources, file):
    before = draft.challenge.build.release
    everything = [file(path.name) for path in sources.parent.iterdir()]
    assert outcome(draft, "builds/", settings=file("challenge.toml"), sources=everything)["state"] == "done"
    assert draft.challenge.build.release == before


def test_a_build_can_be_corrected_without_uploading_its_files_again(draft, sources, file):
    everything = [file(path.name) for path in sources.parent.iterdir() if path.name != "later.gaf"]
    failed = outcome(draft, "builds/", settings=file("challenge.toml"), sources=everything)
    assert "there is no file later.gaf" in failed["message"]
    completed = outcome(draft, f"builds/{failed['id']}/again/", 200, sources=[file("later.gaf")])
    settings = sources.read_text().replace('name = "domains"', 'name = "families"')
    renamed = outcome(draft, f"builds/{completed['id']}/again/", 200, settings=settings)
    assert [dict(one["facts"]["data"]).get("families") for one in (completed, renamed)] == [None, "properties"]


@pytest.mark.parametrize("place", ["{}", "file://{}", "../../..{}"])
def test_uploaded_settings_cannot_name_a_file_on_the_server(draft, sources, file, place):
    path = place.format(sources.with_name("ontology.obo"))
    settings = SimpleUploadedFile(
        "x.toml", f'title = "x"\nontology = "{path}"\nannotations.file = "annotations.gaf"'.encode()
    )
    built = outcome(draft, "builds/", settings=settings, sources=[file("annotations.gaf")])
    assert built["state"] == "failed"
    assert built["message"].startswith("challenge.toml, line 2: ontology: there is no file")


def test_a_snapshot_scores_every_entry_and_stays_hidden_until_revealed(entered, file):
    entered.close()
    entered.reveal()
    release = entered.challenge.build.release
    added = outcome(entered, "snapshots/", name="autumn", file=file("later.gaf"), baseline=file("annotations.gaf"))
    assert (added["state"], entered.challenge.build.release) == ("done", release)
    entered.get("captain", "rounds/1/sets/autumn/leaderboard/", 404)
    entered.post("organizer", "sets/autumn/reveal/")
    assert entered.board("autumn")["Ours"]["mean_auc"] == entered.board("later", role="organizer")["Ours"]["mean_auc"]
    assert "<strong>Blind:" in entered.page("anonymous", "board", 1, "autumn")
    assert "<strong>Not blind:" in entered.page("organizer", "board", 1, "later")


def test_the_salt_verifies_the_hash_that_was_published_first(entered):
    promised = next(one["truth_hash"] for one in entered.get("anonymous", "")["sets"] if one["name"] == "held-out")
    entered.close()
    entered.reveal()
    truth = zipfile.ZipFile(io.BytesIO(entered.get("anonymous", "truth.zip")))
    assert hashlib.sha256(b"".join(map(truth.read, ("salt", "genes.tsv", "sets/held-out.tsv")))).hexdigest() == promised
    assert "sets/later.tsv" not in truth.namelist()


def test_a_release_download_resumes(world):
    whole = world.get("captain", "release.zip")
    assert hashlib.sha256(whole).hexdigest() == world.get("anonymous", "")["challenge"]["release_sha256"]
    rest = world.client("captain").get(world.url("api:ReleaseFile"), headers={"Range": "bytes=100-"})
    assert (rest.status_code, rest.getvalue()) == (206, whole[100:])


def test_publishing_again_adds_new_sets_and_refuses_another_release(entered, sources, tmp_path):
    config = read_config(sources)
    again = config.model_copy(update={"prospective": [config.prospective[0].model_copy(update={"name": "again"})]})
    publish_folder(build(again, shutil.copytree(entered.built.path, tmp_path / "same")).path, slug="sim")
    entered.run_jobs()
    assert entered.board("again", role="organizer")["Ours"]["rank"] == 1
    other = config.model_copy(update={"split": config.split.model_copy(update={"seed": 2})})
    with pytest.raises(Refused, match="another release"):
        publish_folder(build(other, tmp_path / "other").path, slug="sim")


@pytest.fixture
def formed(draft, file):
    """A draft whose current build came from the form, with a live slice."""
    sources = {
        "ontology": file("ontology.obo"),
        "annotations": file("annotations.gaf"),
        "identifiers": file("identifiers.tsv"),
    }
    draft.first = outcome(
        draft, "builds/form/", **sources, properties=[file("domains.tsv"), file("phenotypes.tsv")], live=30
    )
    return draft


def test_a_build_from_the_form_is_changed_in_the_form_and_keeps_its_snapshot(formed, file, sources):
    outcome(formed, "snapshots/", name="autumn", file=file("later.gaf"))
    assert formed.url("rebuild-from-form", formed.first["id"]) in formed.page("organizer", "build", formed.first["id"])
    form = formed.form("organizer", "rebuild-from-form", formed.first["id"])
    assert (form.fields["live"], "Now domains.tsv" in form.text) == (30, True)
    fewer = SimpleUploadedFile(
        "fewer.tsv", b"".join(sources.with_name("domains.tsv").read_bytes().splitlines(True)[:99])
    )
    form.send(live=0, data_1=fewer, without_2=True, networks=[file("interactions.tsv")])
    formed.run_jobs()
    build = formed.challenge.build
    assert dict(build.facts["data"]) == {"properties-1": "properties", "network-1": "network"}
    assert ("fewer.tsv", 99) in {(account["file"], account["rows"]) for account in build.review["accounts"]}
    assert not {"domains.tsv", "phenotypes.tsv"} & set(build.sources)
    assert {one.name for one in formed.challenge.sets.all()} == {"held-out", "autumn", "training"}

    assert not formed.round.live_board
    formed.challenge.rounds.update(live_board=True)
    formed.form("organizer", "edit-round", 1).send(daily_quota=9)
    with pytest.raises(Refused, match="lacks the draft's snapshot autumn"):
        publish_folder(formed.built.path, slug="sim", organizer=formed.organizer.email)


def test_publish_names_its_build_and_a_replacement_is_never_ignored(formed, file):
    stale, again = formed.form("organizer", "publish"), f"builds/{formed.first['id']}/again/"
    assert "do not name later.gaf" in formed.post("organizer", again, 400, sources=[file("later.gaf")])["detail"]
    failed = outcome(formed, again, 200, settings="title = ")
    assert f"build {failed['id']}, failed and is not used" in formed.form("organizer", "publish").text
    assert formed.url("rebuild", failed["id"]) in formed.page("organizer", "build", failed["id"])
    newer = outcome(formed, again, 200)
    assert "newer build" in stale.send(409)
    assert f"that of build {newer['id']}," in formed.post("organizer", "publish/")["message"]


def test_a_snapshot_that_looks_older_is_added_only_when_confirmed(world, sources):
    rows, later = (sources.with_name(name).read_bytes().splitlines(True) for name in ("annotations.gaf", "later.gaf"))
    older = SimpleUploadedFile("old.gaf", b"".join(rows[: len(rows) // 2] + sorted(set(later) - set(rows))[:50]))
    questioned = outcome(world, "snapshots/", name="old", file=older)
    assert (questioned["questioned"], "old.gaf: this looks older" in questioned["message"]) == (True, True)
    assert not world.challenge.sets.filter(name="old").exists()
    assert world.url("confirm-snapshot", questioned["id"]) in world.page("organizer", "build", questioned["id"])
    assert outcome(world, f"builds/{questioned['id']}/confirm/", 200)["state"] == "done"
