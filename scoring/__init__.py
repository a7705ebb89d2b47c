"""From file formats to measures, leaderboards, methods and analyses."""
