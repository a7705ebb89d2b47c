"""The report, curation and the browser for predictions."""
