"""Who the user says will receive the file."""

import re

_NAMING = (
    r"(?:the )?(?:recipient|scope)(?: is| will be| to|:| =)"
    r"|المستلم(?: هو|:)|الجهة المستلمة(?: هي|:)?"
)
_SENDING = (
    r"(?:it|this|the (?:file|data))(?: is|['’]s| will be)? (?:for|going to|goes to|will go to)"
    r"|(?:send|sending|share|sharing|give|giving) (?:it|this|the (?:file|data)) (?:to|with)"
    r"|(?:الملف )?(?:سيذهب|سيرسل|سنرسله|سأرسله) إلى|الملف ل(?=شركة|بنك|مستشفى|جامعة|فريق)"
)
# At the start of a clause, so that "don't send it to Acme" names nobody.
_START = r"(?:^|[,،;؛.!] *|\b(?:and|but) )(?:(?:please|set|change|we|i|will|are|am|['’]\w+) ?)*"
# The purpose that may follow is no part of the name: "to Acme, for a fraud model".
_NAME = (
    r"\s*(?:(?:an?|the|our) )?(?P<name>[^,،;؛!?؟\n]{1,80}?)"
    r"(?P<purpose> (?:for|to|so|because|who|لغرض|من أجل) [^,،;؛.!?؟\n]*)?"
    r"(?=[,،;؛!?؟\n]|\.(?:\s|$)|$| (?:and|but|every|each|كل) )"
)
_NOBODY = re.compile(r"(?:sure|you|me|us|now|later|real|testing|training|research)\b")


def take_recipient(message: str, replacing: bool) -> tuple[str | None, str]:
    """The recipient, and the rest of the message. Replacing one takes the word "recipient".

    The name becomes part of the key, so case and spacing must not matter.
    """
    introduction = _NAMING if replacing else f"{_NAMING}|{_SENDING}"
    match = re.search(rf"{_START}(?:{introduction}){_NAME}", message, re.IGNORECASE)
    if match is None or _NOBODY.match(match["name"]):
        return None, message
    name = " ".join(match["name"].strip("\"'“”«» ").casefold().split())
    return name or None, f"{message[: match.start()]} ; {message[match.end() :]}"
