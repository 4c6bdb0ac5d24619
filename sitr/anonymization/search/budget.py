"""Limits on searching. They count work and never time, so that every run gives one answer."""

from dataclasses import dataclass

from sitr.progress import stop_if_cancelled

# A pass over arrays takes about this many elements' worth of time before it reads the first.
_PASS_OVERHEAD = 1_500


@dataclass
class Budget:
    elements: float

    def charge(self, elements: int) -> None:
        """Record one pass over so many elements."""
        stop_if_cancelled()
        self.elements -= elements + _PASS_OVERHEAD

    @property
    def spent(self) -> bool:
        return self.elements <= 0
