"""What the site says about a submission and a team."""

from dataclasses import dataclass
from typing import Any

lazy import pandas as pd

from funcarena.notebook import ShownAsTable
from scoring.errors import InputError


@dataclass(frozen=True, repr=False)
class Submission(ShownAsTable):
    """A submission as it was when it was asked for."""

    challenge: str
    url: str
    record: dict[str, Any]
    """Every field that the API gives, among them `receipt`, `sha256` and `problem`."""
    by_set: list[dict[str, Any]]
    """The results that the team may see, as the API gives them."""

    @property
    def number(self) -> int:
        return int(self.record["id"])

    @property
    def state(self) -> str:
        return str(self.record["state"])

    @property
    def results(self) -> pd.DataFrame:
        """A row for each category of each set that the team may see by now."""
        return pd.DataFrame({"set": one["set"], **row} for one in self.by_set for row in one["standings"])

    def raise_problem(self) -> None:
        """Raise the reason why the site did not score it, if there is one."""
        if self.record["problem"]:
            raise InputError(self.record["problem"], self.record["file_name"], self.record["problem_line"])

    def _summary(self) -> tuple[str, pd.DataFrame]:
        overall = pd.DataFrame({"set": one["set"], **one["standings"][-1]} for one in self.by_set)
        title = f"Submission {self.number} is {self.state}: {self.record['problem'] or self.url}"
        return title, overall.filter(["set", "mean_auc", "mean_p20r", "mean_auprc"])


@dataclass(frozen=True, repr=False)
class Status(ShownAsTable):
    """A team's standing in a challenge."""

    record: dict[str, Any]
    """The `team`, its `quota`, its `submissions` and the numbers of those `counted`, as the API gives them."""

    @property
    def quota(self) -> dict[str, Any] | None:
        """The open round's `deadline`, `left_today` and `left_in_total`. None if no round is open."""
        quota: dict[str, Any] | None = self.record["quota"]
        return quota

    @property
    def submissions(self) -> pd.DataFrame:
        """The newest first. `counts` marks the one that each round judges."""
        columns = ["id", "round", "file_name", "state", "received_at", "withdrawn_at"]
        table = pd.DataFrame(self.record["submissions"], columns=columns).rename(columns={"id": "number"})
        return table.assign(counts=table["number"].isin(self.record["counted"]))

    def _summary(self) -> tuple[str, pd.DataFrame]:
        left = f"{self.quota['left_today']} left today" if self.quota else "no round is open"
        return f"Submissions of {self.record['team']['name']} ({left})", self.submissions
