"""One function under a gold standard that grows, and the laboratory work behind it. See docs/studies.md."""
