"""The labels that each scope's releases gave, for as long as one of them is not withdrawn."""

from collections.abc import Sequence
from sqlite3 import Connection

from sitr.anonymization.series.memory import ID, Remembered
from sitr.errors import InputError
from sitr.keys import Key
from sitr.language import Text
from sitr.store.database import connected

_OF_SCOPE = """
SELECT id, facts, people FROM memories WHERE id IN (
    SELECT memory FROM releases WHERE key_fingerprint = ? AND scope = ?
) ORDER BY id
"""
_IN_REGISTER = "SELECT entry FROM releases WHERE memory = ? AND entry"
_CAME_BETWEEN = Text(
    "Another release of these people was made for the same recipient, or withdrawn, while this "
    "one ran, so nothing was released. Run it again.",
    "صدر إصدار آخر عن هؤلاء الأشخاص للمستلم نفسه، أو سُحب، في أثناء هذا التنفيذ، فلم يصدر شيء. "
    "أعد التنفيذ.",
)


def remembered(key: Key, scope: str) -> list[Remembered]:
    """Oldest first."""
    with connected() as db:
        return _of_scope(db, key.fingerprint, scope)


def remember(
    db: Connection, fingerprint: str, scope: str, memory: Remembered, seen: Sequence[Remembered]
) -> int:
    """`seen` is what the release was searched beside. Gives the memory's number."""
    query = "SELECT memory FROM releases WHERE key_fingerprint = ? AND scope = ? AND memory"
    now = {number for (number,) in db.execute(query, (fingerprint, scope))}
    if now != (before := {each.number for each in seen}):
        own = memory.written[ID].implode()
        for other in (*_of_scope(db, fingerprint, scope), *seen):
            if (other.number in now) == (other.number in before):
                continue
            # Two runs of one file at once tell the same.
            is_same = other.labels == memory.labels and other.people.equals(memory.people)
            if not is_same and other.written[ID].is_in(own).any():
                raise InputError(_CAME_BETWEEN)
    if memory.number and memory.number in now:
        db.execute("UPDATE memories SET facts = ? WHERE id = ?", (memory.facts, memory.number))
        return memory.number
    row = db.execute("INSERT INTO memories VALUES (NULL, ?, ?)", (memory.facts, memory.packed))
    return row.lastrowid or 0


def _of_scope(db: Connection, fingerprint: str, scope: str) -> list[Remembered]:
    return [
        Remembered.unpacked(
            facts, people, number, [n for (n,) in db.execute(_IN_REGISTER, [number])]
        )
        for number, facts, people in db.execute(_OF_SCOPE, (fingerprint, scope)).fetchall()
    ]
