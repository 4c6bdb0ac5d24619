"""How long a brief may be."""

MOST_SHARE = 0.15
# Past this it is no longer brief, however long its source.
_MOST_WORDS = 2500
_SHORTEST_SENTENCE = 5


class LengthLimit:
    """In words and in characters, with a margin so that it holds in a model's tokens too."""

    def __init__(self, source: str) -> None:
        share = 0.93 * MOST_SHARE
        self.words = min(_MOST_WORDS, int(share * len(source.split())))
        self._characters = int(share * len(source))

    @property
    def is_spent(self) -> bool:
        return self.words < _SHORTEST_SENTENCE

    def spend(self, sentence: str) -> bool:
        """False, with nothing spent, if it does not fit."""
        words, characters = len(sentence.split()), len(sentence) + 1
        if words > self.words or characters > self._characters:
            return False
        self.words -= words
        self._characters -= characters
        return True
