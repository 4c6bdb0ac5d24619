"""Finding and replacing identifiers in text."""
