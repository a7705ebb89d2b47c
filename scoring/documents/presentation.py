"""The titles, headings and number formats of findings, for the terminal and the pages alike."""

from collections.abc import Sequence
from typing import NamedTuple

MOST_COLUMNS = 12


class About(NamedTuple):
    title: str
    caption: str = ""
    hidden: tuple[str, ...] = ()
    """Columns that only the files have."""
    printed: bool = True
    figures: tuple[str, ...] = ()

    def shown(self, header: Sequence[str]) -> list[str]:
        return [column for column in header if column not in self.hidden][:MOST_COLUMNS]


MINOR_MEASURES = ("auc50", "recall_at_1pct_fpr", "p01r", "p20r", "p50r", "p80r")
ABOUT = {
    "versions": About(
        "Under each version",
        "The same predictions, ranked by AUPRC, the area under the curve. P10R is the precision at 10% recall.",
        MINOR_MEASURES,
        figures=("curves",),
    ),
    "gains": About(
        "Expected and validated",
        "What the first version leads one to expect, and what a later one shows. "
        "A dash stands for a gain from about zero.",
        figures=("auprc",),
    ),
    "reversals": About(
        "Reversals of order",
        "Leads in AUPRC with their 95% ranges, and the share of resamples of the genes in which the order reverses.",
    ),
    "loop": About(
        "Old and new predictions",
        "The methods retrained on each version, under every version.",
        (*MINOR_MEASURES, "negatives"),
        figures=("loop",),
    ),
    "former-negatives": About("Former negatives that turned out positive", printed=False),
    "candidates": About(
        "Genes to test next",
        "The newest ensemble's best untested genes. Known ones have another annotation in the term's branch.",
        printed=False,
        figures=("plates",),
    ),
    "verdicts": About(
        "Verdicts",
        figures=("petite", "growth"),
        hidden=(
            *(f"{medium}_{name}_change" for medium in ("glycerol", "glucose") for name in ("rate", "density")),
            *("glucose_rate_p_value", "glucose_density_p_value"),
        ),
    ),
    "robustness": About("With known positives hidden"),
    "later": About("With the later annotations counted as true"),
}
FIGURES = {
    "curves": "Precision against recall for the same predictions, under each version of the standard",
    "auprc": "Each method's AUPRC under each version",
    "loop": "Precision against recall for old and new predictions, under old and new versions",
    "plates": "The strain in each well",
    "petite": "Each replicate's petite frequency, relative to wild type",
    "growth": "Each mutant's growth curves in glycerol and glucose",
}
HEADINGS = {
    "lead_before_low": "From",
    "lead_before_high": "To",
    "lead_after_low": "From",
    "lead_after_high": "To",
    "share_reversed": "Resamples reversed",
    "share": "Hidden",
}
CAPITALS = {word: word.upper() for word in ("auc", "auprc", "p10r", "p20r", "p")}
PERCENTAGES = (
    *("share", "share_reversed", "frequency", "wild_type_frequency"),
    *("pairs_in_order", "leader_stays", "pairs_in_auprc_order", "auprc_left"),
)


def heading(column: str) -> str:
    # A column with a space in it holds the name of a method, which stays as it is.
    words = column if " " in column else " ".join(CAPITALS.get(word, word) for word in column.split("_"))
    return HEADINGS.get(column, words[:1].upper() + words[1:])


def cell_text(column: str, value: object) -> str:
    if not isinstance(value, int | float):
        return "–" if value is None else str(value)
    if isinstance(value, int) or column.startswith("rank in "):
        return f"{value:,.0f}"
    if column.endswith("p_value"):
        return f"{value:.2g}"
    form = "+.0%" if column in ("effect", "p10r_gain") else ".0%" if column in PERCENTAGES else ".3f"
    return format(value, "+.4f" if column.startswith("lead_") else form).replace("-", "−")
