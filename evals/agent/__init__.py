"""The agent, judged from outside. Run it as `python -m evals.agent --model M`."""
