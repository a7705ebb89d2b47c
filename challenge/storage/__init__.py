"""Stored files: where they are kept, when they go, and the room for them."""
