"""How far a leaderboard's order depends on which annotations are known. See docs/studies.md."""
