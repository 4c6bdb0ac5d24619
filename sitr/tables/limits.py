"""How much is held in memory at once, and bounds past which a file is refused."""

from sitr.errors import InputError
from sitr.language import Text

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

_TOO_LARGE = Text(
    "{name} is {size:.1f} GiB unzipped, and Sitr reads up to {most:.0f} GiB. Save the table as CSV "
    "or Parquet, which may be of any size.",
    "حجم {name} بعد فك ضغطه {size:.1f} غيبيبايت، وستر يقرأ حتى {most:.0f} غيبيبايت. احفظ الجدول "
    "بصيغة CSV أو Parquet، فلا حد لحجمهما.",
)
_TOO_WIDE = Text(
    "{name} has {columns:,} columns, and Sitr reads up to {most:,}. Remove those that the "
    "recipient does not need.",
    "عدد أعمدة {name} هو {columns:,}، وستر يقرأ حتى {most:,}. احذف ما لا يحتاجه المستلم منها.",
)
_TOO_LONG = Text(
    "{where} has a cell of more than {most:,} characters, which is Sitr's limit. Shorten it, or "
    "close its quotation mark.",
    "في {where} خلية تتجاوز {most:,} حرف، وهو حد ستر. اختصرها أو أغلق علامة تنصيصها.",
)


def require_unzipped_size(name: str, size: int) -> None:
    if size > MOST_UNZIPPED_BYTES:
        most = MOST_UNZIPPED_BYTES / 2**30
        raise InputError(_TOO_LARGE.fill(name=name, size=size / 2**30, most=most))


def require_shape(name: str, columns: int) -> None:
    if columns > MOST_COLUMNS:
        raise InputError(_TOO_WIDE.fill(name=name, columns=columns, most=MOST_COLUMNS))


def cell_too_long(where: Text) -> InputError:
    return InputError(_TOO_LONG.fill(where=where, most=LONGEST_CELL))
