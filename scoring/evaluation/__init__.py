"""From a score matrix to per-term measures, and from those to a leaderboard."""
