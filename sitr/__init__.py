"""Sitr anonymizes a table on your own machine."""
