"""Take part in a site's challenges."""

import time
from collections.abc import Callable
from filecmp import cmp
from os import PathLike
from pathlib import Path
from tempfile import TemporaryDirectory

from funcarena.arguments import Entry, Location, ScoresInMemory
from funcarena.client.records import Status, Submission
from funcarena.client.site import Site
from funcarena.client.transfer import cached_release, fetch_release, send_file, unpack_release
from scoring.errors import InputError
lazy from funcarena.entries import check, write_scores
lazy from funcarena.release import Release, open_release
lazy from scoring.leaderboard.receipt import Receipt

SECONDS_BETWEEN_LOOKS = 0.5


class Client:
    """A team member's connection to a site. A challenge goes by its short name, as in its address.

    Without arguments it uses FUNCARENA_SITE and FUNCARENA_TOKEN, or else what `funcarena login` remembered.

    >>> Client("https://arena.example.org/challenges/yeast/", "0123abcd")
    Client('https://arena.example.org')
    """

    def __init__(self, site: str | None = None, token: str | None = None) -> None:
        if (site is None) != (token is None):
            raise InputError("give both the site's address and a token from your account page, or neither")
        self.site = Site.remembered() if site is None or token is None else Site(site, token)

    def __repr__(self) -> str:
        return f"Client({self.site.url!r})"

    def download(self, challenge: str, out: Location | None = None) -> Release:
        """Download, verify and unpack the release into `out`/release. The default `out` is ./CHALLENGE.

        If that folder holds this release already, it is only opened.
        """
        folder, sums = Path(out or challenge, "release"), "SHA256SUMS"
        if not folder.exists():
            unpack_release(fetch_release(self.site, challenge), folder)
        elif not ((folder / sums).is_file() and cmp(folder / sums, cached_release(self.site, challenge) / sums, False)):
            raise InputError(f"this exists, and is not the release of {challenge}; choose another folder", folder)
        return open_release(folder)

    def submit(
        self,
        challenge: str,
        scores: Entry,
        *,
        method: str | None = None,
        outside_data: str | None = None,
        wait: bool = False,
        when_checked: Callable[[Receipt], None] | None = None,
    ) -> Submission:
        """Check scores or a prediction file, then upload them. Called again after an interruption, it resumes.

        `method` describes the method, and `outside_data` declares data beyond the release; each defaults to the
        team's last. With `wait`, it returns once the entry is scored, and raises InputError if it is not.
        """
        release = open_release(cached_release(self.site, challenge))
        texts = {key: text for key, text in (("method", method), ("outside_data", outside_data)) if text is not None}
        with TemporaryDirectory() as scratch:
            file = Path(scores) if isinstance(scores, str | PathLike) else _as_file(scores, release, scratch)
            receipt = check(file, release)
            if when_checked:
                when_checked(receipt)
            number = send_file(self.site, challenge, file, **texts)
        submission = self.submission(challenge, number, wait=wait)
        if wait:
            submission.raise_problem()
        return submission

    def submission(self, challenge: str, number: int, *, wait: bool = False) -> Submission:
        """One of the team's submissions. With `wait`, once the site has scored or refused it."""
        path = f"challenges/{challenge}/submissions/{number}/"
        while (record := self.site.get(path))["pending"] and wait:
            time.sleep(SECONDS_BETWEEN_LOOKS)
        results = list(self.site.get_all(f"{path}results/")) if record["receipt"] else []
        return Submission(challenge, self.site.url + record["url"], record, results)

    def status(self, challenge: str) -> Status:
        """The team's quota and submissions."""
        team = self.site.get(f"challenges/{challenge}/team/")
        return Status({**team, "submissions": list(self.site.get_all(f"challenges/{challenge}/submissions/"))})


def _as_file(scores: ScoresInMemory, release: Release, folder: str) -> Path:
    file = Path(folder, "scores.npz" if hasattr(scores, "tocoo") else "scores.parquet")
    if hasattr(scores, "to_parquet") and check(scores, release)["ignored_scores"]:
        # Scores of terms outside the challenge count towards Fmax, and only the table itself has them.
        scores.to_parquet(file)
    else:
        write_scores(file, scores, release)
    return file
