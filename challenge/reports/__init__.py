"""The analyses of a finished challenge: its report, curation, and a browser for its predictions."""
