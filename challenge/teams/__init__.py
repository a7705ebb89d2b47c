"""Teams, and who takes which part in a challenge."""
