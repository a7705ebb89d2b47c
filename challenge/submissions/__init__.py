"""Submissions: quotas, budgets, and which one counts."""
