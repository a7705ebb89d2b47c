"""Teams, and a team's own page."""
