"""The columns, values, numbers and settings that a message speaks of."""
