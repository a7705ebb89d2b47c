"""Prediction files in every accepted form."""
