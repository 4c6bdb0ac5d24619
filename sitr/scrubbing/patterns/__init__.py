"""Identifiers that have a shape."""
