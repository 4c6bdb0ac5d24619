"""Language models, run in this process."""
