"""Addresses, places and organizations."""
