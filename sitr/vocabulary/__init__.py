"""The words of a plan: roles, kinds and purposes."""
