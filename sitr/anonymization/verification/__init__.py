"""Measuring what was written. Nothing here shares code with the search."""
