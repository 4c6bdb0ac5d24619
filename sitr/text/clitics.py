"""Taking a folded Arabic word apart. Without vowels it may be read in several ways."""

import re

# Conjunctions and prepositions that Arabic writes as part of the next word.
PREFIXES = ("و", "ب", "ل", "ف", "ك", "وب", "ول", "فب", "فل")
# With those of the dialects: هالحساب, عالبطاقة, ماوصل.
_ARTICLE = re.compile(r"[وف]?(?:[بكعف]?ال|لل|[بل]?هال)")
_PROCLITICS = re.compile(rf"{_ARTICLE.pattern}|[وف]?(?:[بلك]|ما|لا)?")
_FORMAL_PROCLITICS = re.compile(r"[وف]?(?:[بك]?ال|لل|[بلكس])?")
_PRONOUNS = ("ه", "ها", "هم", "كم", "ني")
_SUFFIXES = ("", *"ه ها هم ك ت ات ين ون وا نا ا ته تها يه".split())
_NOUN_ENDING = re.compile(r"(?:ت?(?:ه|ها|ي|ك|هم)|ين|ون|ات)$")
_OWNER = re.compile(r"(?:ه|ها|ي|ك|هم|نا|كم)$")
_VERB_ENDING = re.compile(r"(?:ت|وا|و?ن|[تو]?(?:نا|ني|ها|هم)|[تو]ه)$")
_SHORTEST_STEM = 3


def prefixed(word: str) -> list[tuple[int, str]]:
    """The word with each prefix attached, and how many letters of that are the prefix."""
    if word.isascii():
        return []
    # ل swallows the alef of the article: ل and الرياض make للرياض.
    return [
        (len(prefix), prefix + (word[1:] if prefix[-1] == "ل" and word[:2] == "ال" else word))
        for prefix in PREFIXES
    ]


def unprefixed(word: str) -> list[tuple[int, str]]:
    """The reverse of `prefixed`: each word that could lie behind a prefix, and its length."""
    readings = []
    for prefix in PREFIXES:
        if word.startswith(prefix) and len(word) > len(prefix) + 1:
            rest = word[len(prefix) :]
            readings.append((len(prefix), rest))
            if prefix[-1] == rest[0] == "ل":
                readings.append((len(prefix), f"ا{rest}"))
    return readings


def without_clitics(word: str) -> set[str]:
    """What an Arabic word could be without the small words that are written as part of it."""
    bodies = _after(_PROCLITICS, word)
    # No word has both the article and a pronoun: الصاعدي is not "the, my, rising".
    owners = () if _ARTICLE.match(word) else bodies
    stems = {body[: -len(end)] for body in owners for end in _PRONOUNS if body.endswith(end)}
    stems |= {f"{stem[:-1]}ه" for stem in stems if stem.endswith("ت")}
    stems |= {body[:-1] for body in owners if body.endswith(("اتي", "اتك"))}
    stems |= {f"{body[:-2]}ه" for body in owners if body.endswith(("تي", "تك"))}
    # Too many names would pass for three letters and one more: برجس, جوسي.
    is_plain = word.startswith(("و", "ما")) or _ARTICLE.match(word)
    short = {body for body in bodies if is_plain and len(body) == _SHORTEST_STEM}
    return ({form for form in bodies | stems if len(form) > _SHORTEST_STEM} | short) - {word}


def without_inflection(word: str) -> set[str]:
    """Without a tense or a number either, whatever the part of speech."""
    bodies = _after(_FORMAL_PROCLITICS, word)
    bodies |= {body[1:] for body in bodies if body.startswith(tuple("يتن"))}
    return {body.removesuffix(suffix) for body in bodies for suffix in _SUFFIXES}


def noun_stems(word: str) -> set[str]:
    forms = {word, *(rest for _, rest in unprefixed(word))}
    nouns = {form.removeprefix("ال") for form in forms}
    nouns |= {_NOUN_ENDING.sub(ending, noun) for noun in nouns for ending in ("", "ه")}
    # The ت of بنتها and أختها is their own.
    return nouns | {_OWNER.sub("", form) for form in forms}


def verb_stems(word: str) -> set[str]:
    verbs = {word, word.removeprefix("و"), word.removeprefix("ف")}
    verbs |= {
        start + verb[1:] for verb in verbs if verb.startswith(("ي", "ت")) for start in ("", "ا")
    }
    return verbs | {_VERB_ENDING.sub("", verb) for verb in verbs}


def _after(proclitics: re.Pattern[str], word: str) -> set[str]:
    return {word[cut:] for cut in range(6) if proclitics.fullmatch(word[:cut])}
