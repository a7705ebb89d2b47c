"""Turn laboratory measurements into a verdict for each gene. docs/studies.md gives the rules."""
