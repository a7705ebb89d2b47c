"""Commands with which a team takes part from a terminal."""

import json
import sys
from functools import partial
from pathlib import Path
from typing import Any
lazy from datetime import datetime

import click

import funcarena
from funcarena.cli import parameters
from scoring.errors import InputError
lazy from funcarena.cli import display
lazy from funcarena.cli.display import show_table
lazy from funcarena.client.site import Site, site_address
lazy from funcarena.client.transfer import fetch_release, unpack_release

challenge_argument = click.argument("slug", metavar="CHALLENGE", help="Its short name, as in its address.")
wait_option = click.option("--wait", is_flag=True, help="Wait until it is scored; fail if it is not.")
json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")


@click.command()
@click.argument("url", help="The site's address.")
@click.option("--token", envvar="FUNCARENA_TOKEN", help="Asked for if not given.")
@json_option
def login(url: str, token: str | None, as_json: bool) -> None:
    """Check an API token, and remember it for the other commands."""
    if not token:
        print(f"Create a token at {site_address(url)}/account/tokens/new/", file=sys.stderr)
    site = Site(url, token or click.prompt("Token", hide_input=True, err=True))
    # No second attempt: here, an address that does not answer is most likely mistyped.
    account = site.get_once("account/")
    site.remember()
    print(json.dumps(account) if as_json else f"Signed in to {site.url} as {account['email']}.")


@click.command()
@challenge_argument
@parameters.path_option("--out", "DIR", "Gets release/. The default is ./CHALLENGE.")
@json_option
def download(slug: str, out: Path | None, as_json: bool) -> None:
    """Download, verify and unpack a challenge's release. Run again, it resumes."""
    folder = (out or Path(slug)) / "release"
    if folder.exists():
        raise InputError("this exists already; choose another folder with --out", folder)
    archive = fetch_release(Site.remembered(), slug)
    unpack_release(archive, folder)
    report = {"release": str(folder), "sha256": archive.stem}
    print(json.dumps(report) if as_json else f"The release is in {folder}. Start with its README.md.")


@click.command()
@challenge_argument
@parameters.prediction_file
@click.option("--method", help="Describe your method. The default is your last description.")
@click.option("--outside-data", help="Declare data beyond the release. The default is your last declaration.")
@wait_option
@json_option
def submit(slug: str, file: Path, method: str | None, outside_data: str | None, wait: bool, as_json: bool) -> None:
    """Check a prediction file, then upload it. Run again after an interruption, it resumes."""
    client, show = funcarena.Client(), None if wait or as_json else partial(display.show_coverage, str(file))
    _report(
        client, client.submit(slug, file, method=method, outside_data=outside_data, when_checked=show), wait, as_json
    )


@click.command()
@challenge_argument
@click.argument("number", metavar="[SUBMISSION]", type=int, required=False, help="One submission's number.")
@wait_option
@json_option
def status(slug: str, number: int | None, wait: bool, as_json: bool) -> None:
    """Show your quota and submissions, or one receipt. With --wait alone, wait for the latest."""
    client = funcarena.Client()
    if number:
        return _report(client, client.submission(slug, number), wait, as_json)
    team = client.status(slug).record
    if wait and team["submissions"]:
        return _report(client, client.submission(slug, team["submissions"][0]["id"]), wait, as_json)
    if as_json:
        return print(json.dumps(team))
    quota = team["quota"]
    print(_quota_text(quota) if quota else "No round is open.")
    rows = (
        [
            one["file_name"],
            "withdrawn" if one["withdrawn_at"] else one["state"] + ", counts" * (one["id"] in team["counted"]),
            _local(one["received_at"]),
            str(one["id"]),
            one["round"],
        ]
        for one in team["submissions"]
    )
    return show_table(
        f"Submissions of {team['team']['name']}", ["file", "state", "received", "number", "round"], rows, 3
    )


def _report(client: funcarena.Client, submission: funcarena.Submission, wait: bool, as_json: bool) -> None:
    if wait and submission.record["pending"]:
        with display.steps() as progress:
            progress(f"Waiting for submission {submission.number} to be scored")
            submission = client.submission(submission.challenge, submission.number, wait=True)
    record = submission.record
    if as_json:
        print(json.dumps(record))
    else:
        print(f"Submission {submission.number} is {submission.state}: {submission.url}")
        print(f"Method: {record['method'] or 'not described'}")
        print(f"Outside data: {record['outside_data'] or 'none declared'}")
        if record["receipt"]:
            print(f"Received {_local(record['received_at'])}, SHA-256 {record['sha256']}")
            display.show_receipt(record["file_name"], record["receipt"])
            display.show_means(submission.by_set)
    submission.raise_problem()


def _quota_text(quota: dict[str, Any]) -> str:
    return (
        f"Round {quota['round']} closes on {_local(quota['deadline'])}. Submissions left: {quota['left_today']} today "
        f"(renews on {_local(quota['renews_at'])}), {quota['left_in_total']} in all."
    )


def _local(moment: str) -> str:
    return f"{datetime.fromisoformat(moment).astimezone():%Y-%m-%d %H:%M:%S %Z}"
