"""From bytes to the rows that hold data."""
