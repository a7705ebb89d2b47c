"""Uploading, and a submission's receipt."""
