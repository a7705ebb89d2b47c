import io
import re
import zipfile
from datetime import timedelta

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone
from django.utils.html import escape
from scipy.stats import hypergeom

from challenge.audit.models import Event
from challenge.challenges.models import Challenge
from challenge.jobs.models import Job
from challenge.pages.reports.tags import cited
from challenge.reports.curation import confirmed_genes, precision_range
from challenge.reports.jobs import _counted, write_evidence, write_report
from challenge.results.boards import refresh_boards
from tests.challenge.reports.made import add_report
from tests.challenge.world import run_jobs

pytestmark = pytest.mark.xdist_group("site report")


@pytest.fixture
def reported(world):
    Job.objects.all().delete()
    Challenge.objects.update(revealed_at=timezone.now())
    return add_report(world)


def test_a_worker_makes_the_report_and_it_follows_the_boards(entered):
    world = entered
    assert "results are out" in world.post("organizer", "report/", 409)["detail"]
    page = world.page("organizer", "report")
    assert "there is none yet" in page
    assert world.url("make-report") not in page
    world.close()
    assert world.url("make-report") in world.page("organizer", "report")
    assert world.post("organizer", "report/")["id"] == world.post("organizer", "report/")["id"]
    assert "A worker is making the report" in world.page("curator", "report")
    world.run_jobs()
    report = world.challenge.reports.get()
    write_report.run(report.pk)
    assert world.challenge.reports.get().archive == report.archive
    assert "Analysis of variance" in world.page("curator", "report")
    assert Event.objects.filter(actor=world.curator.email, action="viewed a hidden analysis").exists()

    rows = world.get("curator", "report/tables/round-1-held-out-categories/")["results"]
    found = {row["submission"]: (row["wins"], row["mean_auc"]) for row in rows if row["category"] == "all"}
    assert found == {name: (row["wins"], row["mean_auc"]) for name, row in world.board(role="organizer").items()}
    with zipfile.ZipFile(io.BytesIO(world.get("curator", "report.zip"))) as archive:
        assert {"report/index.html", "report/figures/round-1-later.pdf"} <= set(archive.namelist())

    refresh_boards.run(world.challenge.pk)
    assert world.challenge.reports.count() == 1
    world.challenge.teams.filter(name="Theirs").update(disqualified_for="Broke the rules")
    refresh_boards.run(world.challenge.pk)
    assert world.challenge.reports.first().pending
    assert "have changed since" in world.page("organizer", "report")


def test_each_round_has_its_entries_and_a_team_may_share_a_controls_name(entered):
    entered.challenge.teams.filter(name="Theirs").update(name="Straw man")
    entered.close()
    now = timezone.now()
    entered.challenge.rounds.create(number=2, opens_at=now - timedelta(seconds=30), deadline=now + timedelta(days=1))
    entered.submit("captain", skill=12)
    entered.run_jobs()
    assert {number for one in _counted(entered.challenge) for number in one.rounds} == {1}
    entered.close()
    assert [(one.name, one.rounds) for one in _counted(entered.challenge)] == [
        *(("Ours", [1]), ("Ours", [2]), ("Straw man", [1])),
        *(("Labels only", [1, 2]), ("Straw man (control)", [1, 2])),
    ]


def test_a_failed_report_says_so_and_leaves_the_last_one_up(reported):
    write_report.on_failure(reported.challenge.reports.create().pk, "it ran out of memory")
    page = reported.page("organizer", "report")
    assert "it ran out of memory" in page
    assert "Analysis of variance" in page


def test_only_the_reports_figures_and_tables_are_served(reported):
    def get(name):
        return reported.client("curator").get(reported.url("report-file", name))

    figure = get("figures/variance.svg")
    assert figure["Content-Type"] == "image/svg+xml"
    assert figure["Content-Security-Policy"].startswith("default-src 'none'")
    assert b"<svg" in figure.getvalue()
    for name in ("index.html", "index.sqlite", "figures/../tables/variance.tsv", "figures/none.svg"):
        assert get(name).status_code == 404


def test_an_entrys_name_stays_text(reported):
    for page in (reported.page("curator", "report"), reported.page("anonymous", "browse-term", reported.term)):
        assert "=&lt;b&gt;straw" in page
        assert "<b>" not in page
    assert b"\n'=<b>straw," in reported.get("curator", "report/tables/overfitting/", format="csv")


def test_a_table_comes_in_pages(reported):
    whole = reported.get("curator", "report/tables/overfitting/")
    page = reported.get("curator", "report/tables/overfitting/", page_size=7, page=2)
    assert (page["count"], page["results"]) == (len(whole["results"]), whole["results"][7:14])


def test_the_papers_verdicts_give_the_papers_range():
    found = precision_range(["true"] * 9 + ["likely"] * 12 + ["unknown"] * 6 + ["false"] * 9)
    assert (round(found["low"], 2), found["high"], found["judged"]) == (0.58, 0.75, 36)
    assert precision_range(["", ""])["low"] is None


def test_curators_mark_predictions(reported):
    rows = reported.get("curator", "curation/")["results"]
    paths = [f"verdicts/{row['term']}/genes/{row['gene']}/" for row in rows]
    assert "Give the reference" in reported.post("curator", paths[0], 400, mark="true")["detail"]
    reported.post("curator", f"verdicts/{reported.term}/genes/nobody/", 404, mark="unknown")
    for path, mark in zip(paths, ("true", "unknown", "false"), strict=False):
        reported.post("curator", path, mark=mark, reference="A <simulated> source")
    page = reported.page("organizer", "curation")
    assert "33% to 67%" in page
    assert "A &lt;simulated&gt; source" in page
    assert confirmed_genes(reported.challenge, rows[0]["term"]) == [rows[0]["gene"]]
    assert "/verdicts/" not in reported.page("anonymous", "browse-term", rows[0]["term"])

    reported.post("organizer", paths[0], mark="likely")
    assert confirmed_genes(reported.challenge, rows[0]["term"]) == []
    assert reported.get("curator", "curation/precision/")["supported"] == 1
    assert Event.objects.filter(action="gave a verdict").count() == 4


def test_save_and_next_goes_round_the_predictions_without_a_verdict(reported):
    rows = reported.browser.shortlist()
    pages = [reported.url("give-verdict", row["term"], row["gene"]) for row in rows]
    curator, verdict = reported.client("curator"), {"mark": "true", "reference": "PMID:12"}
    page = curator.get(pages[0]).content.decode()
    assert reported.url("browse-gene", rows[0]["gene"]) in page
    assert reported.url("evidence", rows[0]["term"]) in page
    assert f"pubmed.ncbi.nlm.nih.gov/?term=%28{rows[0]['symbol']}%29+AND+" in page
    assert curator.post(pages[1], verdict).url == reported.url("curation")
    assert curator.post(pages[0], verdict | {"next": ""}).url == pages[2]
    assert curator.post(pages[-1], verdict | {"next": ""}).url == pages[2]
    page = reported.page("curator", "curation")
    assert "<dd>100%</dd>" in page
    assert 'href="https://pubmed.ncbi.nlm.nih.gov/12/"' in page


@pytest.mark.parametrize(
    ("reference", "addresses"),
    [
        ("123", ["pubmed.ncbi.nlm.nih.gov/123/"]),
        ("pmid 1; PMID:2", ["pubmed.ncbi.nlm.nih.gov/1/", "pubmed.ncbi.nlm.nih.gov/2/"]),
        ('<i>(doi:10.1000/a"<b>).', ["doi.org/10.1000/a%22%3Cb%3E"]),
        ("2008, volume 9, page 12", []),
    ],
)
def test_a_references_identifiers_are_links_and_the_rest_stays_text(reference, addresses):
    assert re.findall('href="https://([^"]*)"', cited(reference)) == addresses
    assert re.sub("</?a[^>]*>", "", cited(reference)) == escape(reference)


def test_anyone_finds_a_gene_and_follows_it_to_a_term(reported):
    best = reported.get("anonymous", f"browse/terms/{reported.term}/predictions/")["results"][0]
    assert reported.url("browse-gene", best["gene"]) in reported.page("anonymous", "browse", search=best["symbol"])
    page = reported.page("anonymous", "browse-gene", best["gene"])
    assert reported.url("browse-term", reported.term) in page
    assert f"{best['calibrated_score']:.3f}" in page
    assert "/verdicts/" not in page
    assert reported.page("anonymous", "browse-term", reported.term).count("<polyline") == 6
    assert "No gene or term" in reported.page("anonymous", "browse", search="nonesuch")


def test_the_browser_opens_on_a_term_of_each_category(reported):
    terms = list(map(reported.browser.term, reported.built.release.terms.names))
    most = {term["category"]: term["confident"] for term in sorted(terms, key=lambda term: term["confident"])}
    examples, page = reported.browser.example_terms(), reported.page("anonymous", "browse")
    assert sorted((term["category"], term["confident"]) for term in examples) == sorted(most.items())
    assert reported.url("browse-term", examples[0]["id"]) in page
    assert reported.url("browse-gene", reported.browser.predictions_of_term(examples[0], 1)[0]["gene"]) in page


def test_pages_take_the_same_queries_for_any_term(reported):
    counts = set()
    for term in reported.built.release.terms.names[:4]:
        reported.client("curator")
        with CaptureQueriesContext(connection) as queries:
            reported.page("curator", "browse-term", term)
        counts.add(len(queries))
    assert len(counts) == 1
    assert counts.pop() < 20


def test_link_patterns(reported):
    gene = reported.browser.shortlist()[0]
    links = {
        "term": "Terms https://example.org/t?q={name}",
        "mutant": "Stock centre | https://example.org/%7Bsymbol%7D",
    }
    reported.post("organizer", "links/", **links)
    assert f'href="https://example.org/{gene["symbol"]}"' in reported.page("anonymous", "browse-gene", gene["gene"])
    name = gene["name"].replace(" ", "%20")
    assert f'href="https://example.org/t?q={name}"' in reported.page("anonymous", "browse-term", gene["term"])
    for bad in (
        "X javascript:alert({id})",
        "X https://example.org/a",
        "X https://example.org/{name}",
        "https://a.org/{id}",
    ):
        assert "Line 1" in reported.post("organizer", "links/", 400, gene=bad)["gene"][0]
    assert reported.challenge.links.count() == 2


def test_evidence_is_drawn_once_for_whoever_asks(reported):
    term = next(term for term in reported.built.release.terms.names if term != reported.term)
    assert "Sign in to ask" in reported.page("anonymous", "evidence", term)
    asked = {reported.post(role, f"evidence/{term}/")["id"] for role in ("outsider", "rival")}
    assert len(asked) == write_evidence.jobs().count() == 1
    reported.run_jobs()
    assert "matrix-expression.svg" in reported.page("anonymous", "evidence", term)
    assert reported.get("anonymous", f"evidence-tables/{asked.pop()}/genes/")["count"] > 3


def test_an_outside_list_is_tested_and_can_be_removed(reported):
    def send(text, status=None):
        file = SimpleUploadedFile("hits.txt", text.encode())
        return reported.post("curator", f"outside-lists/{reported.term}/", status, title="Simulated screen", file=file)

    predicted = reported.browser.predicted_genes(reported.browser.term(reported.term))
    assert send("a\nb\n", 400)["detail"].startswith("hits.txt: 2 of 2 names")
    text = "\n".join([*(row["symbol"] for row in predicted[:6]), "nonesuch"])
    added = send(text)
    assert "'nonesuch'" in added["message"]
    send(text, 409)
    (row,) = reported.get("anonymous", f"outside-lists/{reported.term}/")["results"]
    assert (row["listed"], row["both"]) == (6, 6)
    assert row["p"] == pytest.approx(hypergeom.sf(5, row["population"], 6, len(predicted)))
    assert "Simulated screen" in reported.page("anonymous", "evidence", reported.term)
    reported.post("curator", f"lists/{added['id']}/remove/")
    assert not reported.challenge.outside_lists.exists()


def test_a_second_curator_is_sent_elsewhere_and_erases_nothing(reported):
    first, second = reported.browser.shortlist()[:2]
    pair, other = ((row["term"], row["gene"]) for row in (first, second))
    mine = reported.form("curator", "give-verdict", *pair)
    assert f'class="button" href="{reported.url("give-verdict", *other)}"' in reported.page("organizer", "curation")
    theirs = reported.form("organizer", "give-verdict", *pair)
    assert "curator@example.org opened this" in theirs.text
    mine.send(mark="true", reference="PMID:1", note="Figure 2")
    refusal = theirs.send(409, mark="unknown")
    assert all(text in refusal for text in ("Figure 2", "PMID:1", "By curator@example.org"))
    (verdict,) = reported.get("curator", "verdicts/")["results"]
    assert (verdict["mark"], verdict["note"], verdict["curator"]) == ("true", "Figure 2", "curator@example.org")
    assert "curator@example.org" in reported.page("organizer", "curation")
    theirs.send()
    assert reported.challenge.verdicts.values_list("mark", "note", "curator").get() == (
        "unknown",
        "",
        reported.organizer.pk,
    )


def test_a_reader_can_ask_for_only_a_few_drawings(reported, monkeypatch):
    terms = [term for term in reported.built.release.terms.names if term != reported.term]
    for term in terms[:5]:
        reported.post("outsider", f"evidence/{term}/")
    assert "waiting for 5" in reported.post("outsider", f"evidence/{terms[5]}/", 429)["detail"]
    assert not reported.report.evidence.filter(term=terms[5]).exists()
    reported.post("rival", f"evidence/{terms[5]}/")
    Job.objects.update(state="done")
    monkeypatch.setattr("challenge.reports.jobs.DRAWINGS_A_DAY", 5)
    assert "a day" in reported.post("outsider", f"evidence/{terms[6]}/", 429)["detail"]


def test_the_report_follows_a_new_name_but_not_a_new_description(entered):
    entered.close()
    add_report(entered)
    entered.post("captain", f"submissions/{entered.ours.pk}/describe/", method="Told better")
    assert not Job.objects.filter(state="queued").exists()
    entered.post("captain", "team/rename/", name="Renamed")
    run_jobs(kind="refresh-boards")
    assert entered.challenge.reports.first().pending
    assert "Renamed" in [one.name for one in _counted(entered.challenge)]
    for name in ("Again", "Once more"):
        entered.post("captain", "team/rename/", name=name)
    entered.post("captain", "team/rename/", 429, name="Too often")
