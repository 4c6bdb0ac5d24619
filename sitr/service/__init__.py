"""What the page and the terminal call: the agent, with ownership, records and expiry around it."""

from sitr.service.service import Service
from sitr.service.session import Session

__all__ = ["Service", "Session"]
