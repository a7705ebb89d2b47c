"""How firm a leaderboard's order is."""
