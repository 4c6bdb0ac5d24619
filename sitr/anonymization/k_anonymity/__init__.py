"""From rows to what the search works on, and from its answer back to labels."""
