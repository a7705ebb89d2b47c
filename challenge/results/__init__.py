"""Stored results, leaderboards, and the pages that show them."""
