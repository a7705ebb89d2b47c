"""What introduces a challenge."""
