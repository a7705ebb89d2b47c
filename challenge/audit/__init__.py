"""The append-only record of what organizers and teams did."""
