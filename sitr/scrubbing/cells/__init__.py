"""Taking a cell apart: JSON, escapes and Base64."""
