"""The results of some entries, as tables."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from pathlib import Path

lazy import pandas as pd
lazy from matplotlib.figure import Figure

from funcarena.arguments import Location
from funcarena.notebook import ShownAsTable
from scoring.built.release import Release
from scoring.core.sets import EvaluationSet
from scoring.errors import InputError
from scoring.files import whole_or_nothing
from scoring.formats.tables import as_text, write_table
from scoring.leaderboard.receipt import Receipt
from scoring.leaderboard.standings import leaderboard
from scoring.leaderboard.tables import CATEGORY_COLUMNS, TERM_COLUMNS, category_row, term_rows
from scoring.measures.names import ALL_TERMS, MEASURES
from scoring.measures.per_term.results import TermResults
lazy from funcarena.comparison import Comparison
lazy from funcarena.plots import plot_means

TEXT_COLUMNS = ("submission", "set", "term", "category")
LEADERBOARD_COLUMNS = [
    *("set", "submission", "rank", "wins", "losses"),
    *("mean_auc", "mean_auc_low", "mean_auc_high", "mean_p20r", "mean_auprc", "fmax"),
]


class Results(ShownAsTable):
    """What `score` gives. docs/scoring.md defines the columns of its tables."""

    def __init__(
        self,
        release: Release,
        truths: Mapping[str, EvaluationSet],
        measured: Mapping[str, Mapping[str, TermResults]],
        receipts: Mapping[str, Receipt],
    ) -> None:
        """`measured` is by set and then by entry."""
        self._release, self._measured = release, measured
        self.truths = truths
        self.standings = {name: leaderboard(release, truth, measured[name]) for name, truth in truths.items()}
        self.receipts = receipts
        """What each entry covers, and what was ignored in it."""

    @cached_property
    def terms(self) -> pd.DataFrame:
        """A row for each entry, set and scorable term, as in terms.tsv."""
        return self._frame(TERM_COLUMNS, self._term_rows())

    @cached_property
    def categories(self) -> pd.DataFrame:
        """A row for each entry, set and category, as in categories.tsv."""
        return self._frame(CATEGORY_COLUMNS, self._category_rows())

    @property
    def leaderboard(self) -> pd.DataFrame:
        """The main measures over all terms, with each set's best entry first."""
        overall = self.categories.loc[self.categories["category"] == ALL_TERMS, LEADERBOARD_COLUMNS]
        ranked = [rows.sort_values(["rank", "submission"]) for _, rows in overall.groupby("set", sort=False)]
        return pd.concat(ranked, ignore_index=True).astype(dict.fromkeys(("rank", "wins", "losses"), "Int64"))

    def compare(self, first: str, second: str, *, set: str | None = None) -> Comparison:
        """Where each of two entries is better, term by term and gene by gene. The default set is the first.

        >>> import funcarena
        >>> challenge = funcarena.example()
        >>> entries = {name: funcarena.predict(name, challenge.release) for name in ("diffusion", "labels-only")}
        >>> comparison = funcarena.score(challenge, entries).compare("diffusion", "labels-only")
        >>> list(comparison.genes)
        ['gene', 'positives', 'share_diffusion', 'share_labels-only', 'difference', 'better']
        >>> comparison.genes["better"].iloc[0]
        'diffusion'
        """
        truth = self._truth(set)
        entries = self._measured[truth.name]
        for name in (first, second):
            if name not in entries:
                raise InputError(f"there is no entry {name!r}; choose from {', '.join(entries)}")
        if first == second:
            raise InputError(f"compare {first!r} with another entry")
        return Comparison(self._release, truth, {name: entries[name] for name in (first, second)})

    def plot(self, measure: str = "auc", *, set: str | None = None) -> Figure:
        """A Matplotlib figure of each entry's mean in each category. AUC comes with its 95% range.

        >>> import funcarena
        >>> results = funcarena.cross_validate("diffusion", funcarena.example().release, folds=2)
        >>> results.plot("p20r").axes[0].get_xlabel()
        'Precision at 20% recall, mean over terms'
        """
        if measure not in MEASURES:
            raise InputError(f"there is no measure {measure!r}; choose from {', '.join(MEASURES)}")
        name = self._truth(set).name
        return plot_means(self.categories[self.categories["set"] == name], measure, name)

    def write(self, folder: Location) -> None:
        """Write terms.tsv and categories.tsv there."""
        with (
            whole_or_nothing(Path(folder, "terms.tsv")) as terms,
            whole_or_nothing(Path(folder, "categories.tsv")) as categories,
        ):
            write_table(terms, TERM_COLUMNS, self._term_rows())
            write_table(categories, CATEGORY_COLUMNS, self._category_rows())

    def _term_rows(self) -> Iterator[list[object]]:
        for name, truth in self.truths.items():
            yield from term_rows(self._release, truth, self._measured[name])

    def _category_rows(self) -> Iterator[list[object]]:
        return (category_row(name, row) for name, rows in self.standings.items() for row in rows)

    def _frame(self, columns: Sequence[str], rows: Iterable[list[object]]) -> pd.DataFrame:
        frame = pd.DataFrame(rows, columns=list(columns))
        for column in columns:
            frame[column] = frame[column].map(str) if column in TEXT_COLUMNS else pd.to_numeric(frame[column])
        # The files guard a name such as =best against spreadsheets, which a DataFrame has no need of.
        names = {as_text(name): name for entries in self._measured.values() for name in entries}
        return frame.assign(submission=frame["submission"].map(names))

    def _truth(self, name: str | None) -> EvaluationSet:
        if name is not None and name not in self.truths:
            raise InputError(f"these results have no set {name!r}; choose from {', '.join(self.truths)}")
        return self.truths[name or next(iter(self.truths))]

    def _summary(self) -> tuple[str, pd.DataFrame]:
        return f"{self._release.title}: means over all terms", self.leaderboard
