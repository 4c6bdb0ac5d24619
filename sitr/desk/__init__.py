"""What the page and the terminal call: the agent, with ownership, records and expiry around it."""

from sitr.desk.desk import Desk
from sitr.desk.session import Session

__all__ = ["Desk", "Session"]
