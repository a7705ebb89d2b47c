"""How well each term's genes are ranked. docs/scoring.md defines the measures."""
