"""Metrics for summaries, and the evaluations of briefs, verdicts, answers and scrubbed notes."""
