"""The plan, its roles and the table of kinds."""
