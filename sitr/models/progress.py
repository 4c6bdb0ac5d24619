"""Telling whoever started Sitr what a model is about to fetch or do."""

import sys


def announce(text: str) -> None:
    print(text, file=sys.stderr, flush=True)
