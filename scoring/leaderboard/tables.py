"""The rows of `terms.tsv` and `categories.tsv`."""

from collections.abc import Iterator, Mapping

from scoring.built.release import Release
from scoring.core.sets import EvaluationSet
from scoring.formats.tables import as_text
from scoring.leaderboard.standings import Standing
from scoring.measures.names import CAFA_MEASURES, MEASURES, STATISTICS
from scoring.measures.per_term.results import TermResults

STATISTIC_COLUMNS = [f"{statistic}_{name}" for name in MEASURES for statistic in STATISTICS]
TERM_COLUMNS = ["submission", "set", "term", "category", "positives", "negatives", *MEASURES]
CATEGORY_COLUMNS = [
    *("submission", "set", "category", "terms", "coverage", "rank", "wins", "losses"),
    *STATISTIC_COLUMNS,
    *("mean_auc_low", "mean_auc_high", "auc_rank_low", "auc_rank_high"),
    *CAFA_MEASURES,
]


def term_rows(release: Release, truth: EvaluationSet, entries: Mapping[str, TermResults]) -> Iterator[list[object]]:
    positives, negatives = (counts.tolist() for counts in truth.counts(len(release.terms)))
    about = [
        (release.terms.names[term], release.term_categories[term], positives[term], negatives[term])
        for term in truth.scorable_terms(len(release.terms)).tolist()
    ]
    for entry, results in entries.items():
        name = as_text(entry)
        for term, values in zip(about, results.measures.T.tolist(), strict=True):
            yield [name, truth.name, *term, *values]


def category_row(set_name: str, row: Standing) -> list[object]:
    return [
        *(as_text(row.entry), set_name, row.category, row.terms, row.coverage, row.rank, row.wins, row.losses),
        *map(row.statistics.get, STATISTIC_COLUMNS),
        *(row.auc_range or (None, None)),
        *(row.rank_range or (None, None)),
        *map(row.statistics.get, CAFA_MEASURES),
    ]
