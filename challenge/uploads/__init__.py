"""Receive files, resumably, and keep them byte for byte."""
