"""What one column holds, by its header and its values."""
