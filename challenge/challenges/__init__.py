"""Challenges, their builds, rounds and texts."""
