"""One function under a gold standard that grows, and what that does to rankings. See docs/studies.md."""
