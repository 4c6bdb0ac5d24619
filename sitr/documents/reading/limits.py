"""How large a document may be. At these sizes a CPU still reads one in a few minutes."""

from sitr.errors import InputError

MOST_BYTES = 20 * 2**20
MOST_UNZIPPED_BYTES = 100 * 2**20
MOST_PAGES = 300
MOST_CHARACTERS = 600_000


def too_large(name: str, limit: str) -> InputError:
    return InputError(
        f"{name} is too large: Sitr reads documents of up to {limit}. Give it a part at a time."
    )


def require_length(name: str, characters: int) -> None:
    if characters > MOST_CHARACTERS:
        raise too_large(name, f"{MOST_CHARACTERS:,} characters")
