"""From a table to evidence, and from evidence to a plan."""
