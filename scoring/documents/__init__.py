"""Figures and tables, as files and as pages."""
