"""Failures that Sitr explains. A message may name a column or a line, never a cell's value."""

import os
import traceback

from sitr.language import Text


class SitrError(Exception):
    """Base of every failure that comes with a cause and a cure."""

    exit_status = 1

    def __init__(self, message: str | Text) -> None:
        self.text = message if isinstance(message, Text) else Text(message, message)
        super().__init__(self.text.en)


class InputError(SitrError):
    """The file, the plan or an option is wrong, and the user can put it right."""

    exit_status = 2


class ThresholdError(SitrError):
    """The privacy thresholds cannot be met, or are not met."""

    exit_status = 3


def explained_failure(error: BaseException) -> SitrError:
    """A library's own message may quote a cell, so only the name of the error is passed on."""
    if isinstance(error, SitrError):
        return error
    if os.environ.get("SITR_DEBUG"):
        traceback.print_exception(error)
    if isinstance(error, MemoryError):
        return SitrError("Sitr ran out of memory. Close other programs or use a smaller file.")
    return SitrError(
        f"Sitr failed unexpectedly ({type(error).__name__}), and released nothing. Please report "
        "it; with SITR_DEBUG=1 Sitr prints the details, which may quote your data."
    )
