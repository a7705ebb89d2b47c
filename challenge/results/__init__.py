"""Score submissions, and keep the leaderboards in step with them."""
