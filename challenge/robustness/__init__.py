"""How far each leaderboard's order survives when known annotations are hidden."""
