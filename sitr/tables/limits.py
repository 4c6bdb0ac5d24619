"""Bounds far above real use. Past them a file is refused at once, before it fills the memory."""

from sitr.errors import InputError

MOST_BYTES = 4 * 2**30
MOST_UNZIPPED_BYTES = 2**30
MOST_COLUMNS = 5_000
MOST_CELLS = 500_000_000
LONGEST_CELL = 10_000_000


def require_size(name: str, size: int, most: int = MOST_BYTES, when: str = "") -> None:
    if size > most:
        raise InputError(
            f"{name} is {size / 2**30:.1f} GiB{when}, and Sitr reads up to {most / 2**30:.0f} GiB. "
            "Remove the columns or rows that the recipient does not need."
        )


def require_shape(name: str, columns: int, rows: int = 1) -> None:
    if columns > MOST_COLUMNS:
        raise InputError(
            f"{name} has {columns:,} columns, and Sitr reads up to {MOST_COLUMNS:,}. "
            "Remove those that the recipient does not need."
        )
    if columns * rows > MOST_CELLS:
        raise InputError(
            f"{name} has {columns * rows:,} cells, and Sitr reads up to {MOST_CELLS:,}. "
            "Remove the columns or rows that the recipient does not need."
        )


def cell_too_long(where: str) -> InputError:
    return InputError(
        f"{where} has a cell of more than {LONGEST_CELL:,} characters, which is Sitr's limit. "
        "Shorten it, or close its quotation mark."
    )
