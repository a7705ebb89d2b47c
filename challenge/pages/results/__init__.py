"""Leaderboards, entries and terms."""
