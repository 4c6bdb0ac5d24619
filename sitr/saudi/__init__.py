"""Saudi identifiers, places, dates and Arabic text."""
