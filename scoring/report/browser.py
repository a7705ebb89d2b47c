"""Look up genes, terms and predictions in a report's index. No query reads more than it shows."""

import sqlite3
from contextlib import closing
from pathlib import Path
from typing import Any

from scoring.errors import InputError

INDEX = "index.sqlite"
MOST_MATCHES = 200
EXAMPLE_GENES = 3
# What stands for a term's predictions where no score is precise enough to be its threshold.
PREDICTED_WITHOUT_THRESHOLD = 25
Row = dict[str, Any]

PREDICTIONS = """
SELECT genes.id AS gene, symbol, terms.id AS term, terms.name, category, calibrated AS calibrated_score,
       novelties.name AS novelty, place < confident AS above_threshold,
       CASE WHEN positives THEN 1.0 * hits / called END AS estimated_precision,
       CASE WHEN positives THEN hits END AS held_out_true, CASE WHEN positives THEN called END AS held_out_called
FROM predictions JOIN genes ON genes.key = predictions.gene JOIN terms ON terms.key = predictions.term
JOIN novelties ON novelties.key = novelty
"""


class Browser:
    def __init__(self, report: Path) -> None:
        self.path = report / INDEX
        if not self.path.is_file():
            raise InputError(f"this is not a report: {INDEX} is missing", report)

    def gene(self, id_: str) -> Row | None:
        """By its real id, or by its name in the release."""
        return next(iter(self._ask("SELECT * FROM genes WHERE id = ?1 OR alias = ?1 ORDER BY id != ?1", id_)), None)

    def term(self, id_: str) -> Row | None:
        return next(iter(self._ask("SELECT * FROM terms WHERE id = ?", id_)), None)

    def genes(self) -> list[Row]:
        """In the release's order."""
        return self._ask("SELECT id, symbol, alias FROM genes ORDER BY key")

    def gene_count(self) -> int:
        return int(self._ask("SELECT count(*) AS genes FROM genes")[0]["genes"])

    def all_names(self) -> list[Row]:
        return self._ask("SELECT id, name, tier FROM names JOIN genes ON key = gene")

    def names(self, gene: Row) -> list[str]:
        rows = self._ask("SELECT name FROM names WHERE gene = ? ORDER BY tier, name", gene["key"])
        return [row["name"] for row in rows if row["name"] not in (gene["id"], gene["symbol"], gene["alias"])]

    def search(self, text: str) -> list[Row]:
        """Genes and terms with a name that holds the text: whole names first, then beginnings."""
        query = """
        SELECT 'gene' AS kind, id, symbol AS name, names.name AS matched,
               min(10000 * ((folded != ?1) + (instr(folded, ?1) > 1)) + tier) AS distance
        FROM names JOIN genes ON key = gene WHERE instr(folded, ?1) GROUP BY gene
        UNION ALL
        SELECT 'term', id, name, '',
               10000 * ((?1 NOT IN (lower(id), substr(folded, length(id) + 2))) + (instr(folded, ?1) > length(id) + 2))
        FROM terms WHERE instr(folded, ?1)
        ORDER BY distance, name, id LIMIT ?2
        """
        folded = " ".join(text.split()).casefold()
        return self._ask(query, folded, MOST_MATCHES) if folded else []

    def example_terms(self) -> list[Row]:
        """Each category's term with the most predictions that reach its threshold, and its best `genes`."""
        query = """
        SELECT * FROM (
            SELECT *, row_number() OVER (PARTITION BY category ORDER BY confident DESC, positives DESC, key) AS place
            FROM terms
        ) WHERE place = 1 ORDER BY confident DESC, category
        """
        best = "WHERE predictions.term = ? AND place < ? ORDER BY place"
        return [term | {"genes": self._predictions(best, term["key"], EXAMPLE_GENES)} for term in self._ask(query)]

    def annotations(self, gene: Row) -> list[Row]:
        """The gene's direct annotations, with any evidence. Terms outside the challenge have no category."""
        query = """
        SELECT concepts.id AS term, concepts.name, category, group_concat(evidence, ' ') AS evidence
        FROM direct JOIN concepts ON concepts.key = concept LEFT JOIN terms ON terms.id = concepts.id
        WHERE gene = ? GROUP BY concept ORDER BY concepts.name, concepts.id
        """
        return self._ask(query, gene["key"])

    def known_genes(self, term: Row) -> list[Row]:
        query = "SELECT id AS gene, symbol, held_out FROM known JOIN genes ON key = gene WHERE term = ?"
        rows = self._ask(f"{query} ORDER BY symbol", term["key"])
        return [row | {"held_out": bool(row["held_out"])} for row in rows]

    def predictions_of_gene(self, gene: Row) -> list[Row]:
        return self._predictions("WHERE predictions.gene = ? ORDER BY calibrated DESC, terms.id", gene["key"])

    def predictions_of_term(self, term: Row, most: int) -> list[Row]:
        """The best `most`, or all that reach the threshold if those are more."""
        which = "WHERE predictions.term = ? AND place < ? ORDER BY place"
        return self._predictions(which, term["key"], max(most, term["confident"]))

    def predicted_genes(self, term: Row) -> list[Row]:
        """The predictions that the evidence for a term is about."""
        return self.predictions_of_term(term, PREDICTED_WITHOUT_THRESHOLD if term["threshold"] is None else 0)

    def shortlist(self) -> list[Row]:
        picked = "JOIN shortlist ON shortlist.term = predictions.term AND shortlist.gene = predictions.gene"
        return self._predictions(f"{picked} ORDER BY shortlist.rowid")

    def curves(self, term: Row) -> list[Row]:
        """Each entry that attempts the term, by its AUC. `with_points` turns a placement into curves."""
        query = "SELECT colour, entry, auc, p20r, placement FROM curves WHERE term = ? ORDER BY auc DESC, colour"
        return self._ask(query, term["key"])

    def _predictions(self, which: str, *values: object) -> list[Row]:
        rows = self._ask(f"{PREDICTIONS} {which}", *values)
        return [row | {"above_threshold": bool(row["above_threshold"])} for row in rows]

    def _ask(self, query: str, *values: object) -> list[Row]:
        with closing(sqlite3.connect(f"{self.path.resolve().as_uri()}?immutable=1", uri=True)) as database:
            database.row_factory = sqlite3.Row
            return list(map(dict, database.execute(query, values)))
