"""Words, spelling and numbers, in Arabic and English."""
