"""Each module writes one part of the report: its figures, captions and tables."""
