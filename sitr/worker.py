"""What a worker process does first. This imports nothing heavy, so that one starts at once."""

import sys


def without_torch() -> None:
    """No worker runs a model, and spaCy would spend seconds importing torch if it could."""
    sys.modules["torch"] = None  # type: ignore[assignment]
