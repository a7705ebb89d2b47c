import csv
import io
import zipfile

import pandas as pd
import pytest
from django.core import mail
from django.db import IntegrityError, connection, transaction
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from challenge.accounts.models import User
from challenge.audit.models import Event
from challenge.results import boards
from challenge.results.scoring import score
from challenge.submissions.models import Submission
from challenge.teams.services import create_team


def test_the_export_gives_the_same_leaderboards_through_the_command(entered, funcarena, tmp_path):
    entered.submit("rival", skill=4, seed=2)
    entered.close()
    number = entered.post("organizer", "exports/", 201)["id"]
    entered.run_jobs()
    zipfile.ZipFile(io.BytesIO(entered.get("organizer", f"exports/{number}/archive.zip"))).extractall(tmp_path)
    assert "funcarena score challenge round-1/* controls/* --out" in (tmp_path / "README.md").read_text()
    files = [*tmp_path.glob("round-1/*"), *tmp_path.glob("controls/*")]
    funcarena("score", tmp_path / "challenge", *files, "--out", tmp_path / "results")

    offline = pd.read_csv(tmp_path / "results/categories.tsv", sep="\t")
    offline["entry"] = offline.pop("submission").str.partition("-")[0].astype(int)
    offline = offline.query("set != 'training'").set_index(["set", "entry", "category"]).sort_index()
    tables = (
        entered.get("organizer", f"rounds/1/sets/{name}/leaderboard/", format="csv")
        for name in ("held-out", "live", "later")
    )
    hosted = pd.concat(pd.read_csv(io.BytesIO(table)) for table in tables).set_index(offline.index.names).sort_index()
    pd.testing.assert_frame_equal(hosted[offline.columns], offline, rtol=1e-10, check_dtype=False)
    assert len(list(tmp_path.glob("other/*"))) == 1


def test_until_the_reveal_there_are_only_means_with_three_decimals(entered):
    entered.close()
    exact, shown = entered.board(role="organizer")["Theirs"], entered.board()["Theirs"]
    assert shown["mean_auc"] == round(exact["mean_auc"], 3) != exact["mean_auc"]
    assert not {"terms", "median_auc", "sd_auc"} & set(shown)
    entered.reveal()
    assert entered.board()["Theirs"] == exact


def test_teams_hear_once_that_the_results_are_out(entered):
    entered.close()
    entered.post("organizer", "rescore/")
    entered.run_jobs()
    assert sum("results of round 1 are out" in message.subject for message in mail.outbox) == 3


def test_a_new_round_uses_the_live_slice(entered):
    entered.post("organizer", "rounds/", 201)
    assert entered.round.live_board


def test_the_live_board_can_be_switched_off(entered):
    auc = f">{entered.board('live')['Ours']['mean_auc']:.3f}<"
    assert auc in entered.page("captain", "workspace")
    entered.post("organizer", "rounds/1/edit/", live_board=False)
    assert auc not in entered.page("captain", "workspace")
    entered.get("captain", "rounds/1/sets/live/leaderboard/", 404)
    assert [row["set"] for row in entered.get("captain", f"submissions/{entered.ours.pk}/results/")["results"]] == [
        "training"
    ]


@pytest.mark.parametrize("still_open", [True, False])
def test_a_board_that_is_outdated_when_done_is_kept_only_while_the_round_is_open(entered, monkeypatch, still_open):
    newer, compare = entered.submit("rival", skill=50), boards.leaderboard
    score.run(newer.pk)
    if not still_open:
        entered.pass_deadline()

    def compare_while_a_team_withdraws(release, truth, results):
        if truth.name == "live":
            Submission.objects.filter(pk=entered.ours.pk).update(withdrawn_at=timezone.now())
        return compare(release, truth, results)

    monkeypatch.setattr(boards, "leaderboard", compare_while_a_team_withdraws)
    boards.refresh_boards.run(entered.challenge.pk)
    assert entered.board("live")["Theirs"]["entry"] == (newer if still_open else entered.theirs).pk
    monkeypatch.undo()
    entered.run_jobs()
    assert entered.board("live")["Theirs"]["entry"] == newer.pk
    assert entered.board("live").get("Ours", {}).get("status") == (None if still_open else "withdrawn")


def test_a_team_page_gives_the_change_between_rounds(entered):
    entered.close()
    entered.post("organizer", "rounds/")
    entered.submit("rival", skill=50)
    entered.close()
    first, second = (
        row
        for row in entered.get("anonymous", f"teams/{entered.rivals.pk}/results/")["results"]
        if row["set"] == "held-out"
    )
    assert (first["mean_auc_change"], second["rank"]) == (None, 1)
    assert second["mean_auc_change"] == pytest.approx(second["mean_auc"] - first["mean_auc"])
    assert f"+{second['mean_auc_change']:.3f}" in entered.page("anonymous", "team", entered.rivals.pk)


def test_head_to_head_adds_up_to_the_board(entered):
    entered.close()
    for row in entered.get("anonymous", "rounds/1/sets/held-out/head-to-head/")["results"]:
        totals = [sum(duel[key] for duel in row["against"]) for key in ("wins", "losses")]
        assert totals == [entered.board()[row["name"]][key] for key in ("wins", "losses")]


def test_pages_of_per_term_results_add_up_to_the_csv(entered):
    path = "rounds/1/sets/held-out/terms/"
    whole = pd.read_csv(io.BytesIO(entered.get("organizer", path, format="csv")))
    paged = [
        row
        for page in range(1, len(whole) // 97 + 2)
        for row in entered.get("organizer", path, page=page, page_size=97)["results"]
    ]
    pd.testing.assert_frame_equal(pd.DataFrame(paged), whole)


def test_users_text_stays_text(world):
    attack = '=1+1<script>alert("x")</script>'
    world.post("captain", "team/rename/", name=attack)
    entry = world.submit(name='=a"<b>\r\nX-Evil: 1.npy')
    world.post("captain", f"submissions/{entry.pk}/describe/", method=attack, outside_data=attack)
    world.post(
        "organizer",
        "announcements/",
        title="Hi\r\nBcc: x@example.org",
        text=f"{attack} [x](javascript:alert(1)) **bold**",
    )
    world.close()
    world.reveal()
    pages = [("board", 1, "held-out"), ("category", 1, "held-out", "all"), ("entry", entry.pk), ("team", world.team.pk)]
    pages += [
        ("teams",),
        ("challenge",),
        ("submission", entry.pk),
        ("console-audit",),
        ("console-jobs",),
        ("console-people",),
    ]
    for page in (world.page("organizer", *arguments) for arguments in pages):
        assert "&lt;script&gt;" in page
        assert not any(text in page for text in ("<script>alert", '"<b>', 'href="javascript'))
    for path in ("rounds/1/sets/held-out/leaderboard/", "submissions/", "teams/"):
        cells = [
            cell for row in csv.reader(io.StringIO(world.get("organizer", path, format="csv").decode())) for cell in row
        ]
        assert f"'{attack}" in cells
        assert not any(cell.startswith("=") for cell in cells)
    download = world.client("captain").get(world.url("api:SubmissionFile", entry.pk))
    assert download["Content-Disposition"] == 'attachment; filename="=a\\"<b>X-Evil: 1.npy"'
    assert all(message.message()["Bcc"] is None and message.content_subtype == "plain" for message in mail.outbox)


def test_the_audit_log_records_decisions_and_private_access_and_cannot_change(entered):
    entered.post("organizer", f"submissions/{entered.ours.pk}/refund/")
    for path in ("rounds/1/sets/held-out/leaderboard/", "truth.zip", f"submissions/{entered.ours.pk}/file"):
        entered.get("organizer", path)
    newest = [(row["actor"], row["action"]) for row in entered.get("organizer", "audit/")["results"][:4]]
    actions = ("downloaded an upload", "downloaded the truth", "viewed hidden results", "refunded the quota")
    assert newest == [("organizer@example.org", action) for action in actions]
    for change in (lambda: Event.objects.update(actor="x"), lambda: Event.objects.all().delete()):
        with pytest.raises(IntegrityError, match="append-only"), transaction.atomic():
            change()


def test_no_page_takes_more_queries_with_more_teams(entered):
    entered.close()
    entered.post("organizer", "rounds/")
    entered.submit()
    entered.run_jobs()
    term = entered.built.release.terms.names[entered.built.sets["held-out"].positives.terms[0]]
    board = "rounds/2/sets/held-out/"
    paths = ["", "teams/", board, f"{board}categories/all/", f"terms/{term}/?board=2/held-out", "rounds/2/"]
    paths += [f"console/{part}" for part in ("", "submissions/", "people/", "jobs/", "audit/")]
    paths = [f"/challenges/sim/{path}" for path in paths] + ["/"]
    tables = ("submissions/", "people/", "teams/", f"{board}leaderboard/", f"{board}head-to-head/", f"{board}terms/")
    paths += [f"/api/v1/challenges/sim/{path}" for path in tables]

    def queries():
        counts, client = {}, entered.client("organizer")
        for path in paths:
            with CaptureQueriesContext(connection) as captured:
                assert client.get(path).status_code == 200, path
            counts[path] = len(captured)
        return counts

    before = queries()
    for number in range(4):
        entered.extra = User.objects.create(email=f"extra{number}@example.org")
        create_team(entered.challenge, entered.extra, f"Extra {number}", 1)
        entered.submit("extra", seed=number)
    entered.run_jobs()
    assert queries() == before
