"""Failures that Sitr explains. A message may name a column or a line, never a cell's value."""


class SitrError(Exception):
    """Base of every failure that comes with a cause and a cure."""

    exit_status = 1


class InputError(SitrError):
    """The file, the plan or an option is wrong, and the user can put it right."""

    exit_status = 2


class ThresholdError(SitrError):
    """The privacy thresholds cannot be met, or are not met."""

    exit_status = 3
