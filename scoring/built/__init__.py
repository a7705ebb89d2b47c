"""A built challenge on disk: the public `release/` and the organizer's `private/`."""
