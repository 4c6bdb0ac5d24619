"""Checking a summary against its document."""
