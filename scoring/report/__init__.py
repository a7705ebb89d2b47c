"""The analyses of the MouseFunc paper, for any challenge. docs/report.md defines them."""
