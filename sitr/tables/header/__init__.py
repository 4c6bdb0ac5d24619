"""Finding a table's header."""
