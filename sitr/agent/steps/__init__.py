"""The nodes of the state machine. Each takes the state and the act, and returns what changes."""
