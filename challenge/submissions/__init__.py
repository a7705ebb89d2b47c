"""Submissions: quotas, scoring, and which one counts."""
