"""Durable background work. This package knows no kind of job."""
