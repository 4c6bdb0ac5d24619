"""How much is held in memory at once, and bounds past which a file is refused."""

from sitr.errors import InputError

MOST_UNZIPPED_BYTES = 2**30
MOST_COLUMNS = 5_000
LONGEST_CELL = 10_000_000

# A file is read in blocks of this size. None of these three changes what is written.
BLOCK_BYTES = 2**24
# The commands hold a table that takes up to this much memory, and stream a larger one in shards.
HELD_BYTES = 320 * 2**20
SHARD_BYTES = 128 * 2**20
# The chat holds its table, whatever it takes up to this.
CHAT_BYTES = 2 * 2**30


def require_size(name: str, size: int, most: int, when: str) -> None:
    if size > most:
        raise InputError(
            f"{name} is {size / 2**30:.1f} GiB{when}, and Sitr reads up to {most / 2**30:.0f} GiB. "
            "Save the table as CSV or Parquet, which may be of any size."
        )


def require_shape(name: str, columns: int) -> None:
    if columns > MOST_COLUMNS:
        raise InputError(
            f"{name} has {columns:,} columns, and Sitr reads up to {MOST_COLUMNS:,}. "
            "Remove those that the recipient does not need."
        )


def cell_too_long(where: str) -> InputError:
    return InputError(
        f"{where} has a cell of more than {LONGEST_CELL:,} characters, which is Sitr's limit. "
        "Shorten it, or close its quotation mark."
    )
