"""Search over any passages in Arabic or English, by their words and by their meaning."""
