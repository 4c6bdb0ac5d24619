"""How large a document may be. At these sizes a CPU still reads one in a few minutes."""

from sitr.errors import InputError
from sitr.language import Text

MOST_BYTES = 20 * 2**20
MOST_UNZIPPED_BYTES = 100 * 2**20
MOST_PAGES = 300
MOST_CHARACTERS = 600_000
_TOO_LARGE = Text(
    "{name} is too large: Sitr reads documents of up to {limit}. Give it a part at a time.",
    "{name} كبير جدًا: أقصى ما يقرؤه ستر من المستند {limit}. أرفقه على أجزاء.",
)
_LENGTH = Text("{count:,} characters", "{count:,} حرف")


def too_large(name: str, limit: Text) -> InputError:
    return InputError(_TOO_LARGE.fill(name=name, limit=limit))


def require_length(name: str, characters: int) -> None:
    if characters > MOST_CHARACTERS:
        raise too_large(name, _LENGTH.fill(count=MOST_CHARACTERS))
