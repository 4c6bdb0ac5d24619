"""Wording in both of Sitr's languages."""

import re
from collections.abc import Iterable
from typing import Literal, NamedTuple

Language = Literal["en", "ar"]

_ARABIC_WORD = re.compile(r"[\u0621-\u064a]{2,}")
_LATIN_WORD = re.compile(r"[A-Za-z][A-Za-z_]+")


class Text(NamedTuple):
    """One statement, in English and in Arabic."""

    en: str
    ar: str

    def say(self, language: Language) -> str:
        return self.ar if language == "ar" else self.en

    def fill(self, **fields: object) -> "Text":
        """Fill the braces. A field that is itself a Text goes in in the matching language."""

        def filled(language: Language) -> str:
            given = {k: v.say(language) if isinstance(v, Text) else v for k, v in fields.items()}
            # A list that is cut short needs no full stop after its ellipsis.
            return self.say(language).format(**given).replace("….", "…")

        return Text(filled("en"), filled("ar"))


_COMMA, SEMICOLON, OR = Text(", ", "، "), Text("; ", "؛ "), Text(" or ", " أو ")


def joined(parts: Iterable[Text], separator: str = "\n") -> Text:
    texts = list(parts)
    return Text(separator.join(t.en for t in texts), separator.join(t.ar for t in texts))


def listed(names: Iterable[str | Text], separator: Text = _COMMA) -> Text:
    texts = [name if isinstance(name, Text) else Text(name, name) for name in names]
    return Text(joined(texts, separator.en).en, joined(texts, separator.ar).ar)


def language_of(text: str, default: Language = "en") -> Language:
    """The language of most words. Arabic wins a tie: it often quotes English column names."""
    arabic, latin = len(_ARABIC_WORD.findall(text)), len(_LATIN_WORD.findall(text))
    if not arabic and not latin:
        return default
    return "ar" if arabic >= latin else "en"
