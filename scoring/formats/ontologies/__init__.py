"""Ontology files in every accepted format."""
