"""Score entries on a built challenge, and compare them."""
