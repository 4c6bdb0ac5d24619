"""What the columns show of each other."""
