"""A report and a study on PostgreSQL and S3, made by a worker that shares no disk with the web server."""

import io
import zipfile

import pytest

from tests.stack.services import Redis
from tests.stack.site import Site, play

pytestmark = [pytest.mark.stack, pytest.mark.long, pytest.mark.xdist_group("s3")]


@pytest.fixture(scope="module")
def organizer(tmp_path_factory, postgres, object_store, built, entry_file):
    folder, settings = tmp_path_factory.mktemp("analyses"), object_store.new_bucket()
    with (
        Redis() as broker,
        Site(folder, DATABASE_URL=postgres.new_database(), REDIS_URL=broker.url, **settings) as site,
    ):
        site.serve()
        site.start("worker", FUNCARENA_HOME=str(folder / "worker"))
        organizer = play(site, built, entry_file)
        terms = organizer.rows("sim/rounds/1/sets/held-out/terms/")
        organizer.post("sim/report/")
        organizer.post("sim/studies/", name="trial", term=terms[0]["term"])
        assert [job for job in organizer.finished_jobs() if job["state"] != "done"] == []
        assert not list(folder.glob("*/files/*"))
        yield organizer


def test_the_report_can_be_read_and_downloaded(organizer):
    (report,) = organizer.rows("sim/report/")
    assert (report["pending"], report["problem"]) == (False, "")
    tables = [organizer.rows(f"sim/report/tables/{name}/") for name in report["tables"]]
    assert {"first", "second"} <= {str(cell) for table in tables for row in table for cell in row.values()}
    with zipfile.ZipFile(io.BytesIO(organizer.download("sim/report.zip"))) as archive:
        assert archive.testzip() is None
        assert any(name.endswith(".html") for name in archive.namelist())


def test_the_study_has_its_standard_tables_and_figures(organizer):
    (study,) = organizer.rows("sim/studies/")
    assert (study["state"], study["problem"]) == ("done", "")
    inside = f"sim/studies/{study['id']}"
    assert "negative" in {row["status"] for row in organizer.rows(f"{inside}/standard/")}
    analyses = organizer.rows(f"{inside}/analyses/")
    assert {analysis["state"] for analysis in analyses} == {"done"}

    def each(kind):
        return [f"{inside}/analyses/{one['id']}/{kind}/{name}" for one in analyses for name in one[kind].split()]

    assert {"first", "second"} <= {
        str(cell) for table in each("tables") for row in organizer.rows(f"{table}/") for cell in row.values()
    }
    drawings = [organizer.download(figure) for figure in each("figures")]
    assert {drawing.startswith((b"<?xml", b"<svg", b"%PDF", b"\x89PNG")) for drawing in drawings} == {True}
