"""What a text repeats of its own row, and of the table's keys."""
