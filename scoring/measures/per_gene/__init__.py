"""CAFA's gene-centric measures. docs/cafa.md defines them."""
