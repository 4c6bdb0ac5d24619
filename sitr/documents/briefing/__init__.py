"""Summarizing a document."""
