"""Times as they are stored: UTC, to the second, in a form that sorts."""

from datetime import UTC, datetime


def now() -> str:
    return datetime.now(UTC).isoformat(timespec="seconds")
