"""Who the user says will receive the file."""

import re

_INTRODUCTION = (
    r"\b(?:(?:the )?(?:recipient|scope)(?: is| will be| to|:| =)"
    r"|(?:it|this|the (?:file|data))(?: is|['’]s| will be)? (?:for|going to|goes to|will go to)"
    r"|(?:send|sending|share|sharing|give|giving) (?:it|this|the (?:file|data)) (?:to|with)"
    r"|المستلم(?: هو|:)|الجهة المستلمة(?: هي|:)?|(?:الملف )?(?:سيذهب|سيرسل|سنرسله|سأرسله) إلى)"
)
# The purpose that may follow is no part of the name: "to Acme, for a fraud model".
_END = r"(?=[,،;؛!?؟\n]|\.(?:\s|$)|$| (?:for|to|so|because|who|and|but|every|each|لغرض|من أجل|كل) )"
_RECIPIENT = re.compile(
    rf"{_INTRODUCTION}\s+(?:(?:an?|the|our) )?(?P<name>[^,،;؛!?؟\n]{{1,80}}?){_END}", re.IGNORECASE
)


def take_recipient(message: str) -> tuple[str | None, str]:
    """The recipient, and the rest of the message.

    The name becomes part of the key, so case and spacing must not matter.
    """
    match = _RECIPIENT.search(message)
    if match is None:
        return None, message
    name = " ".join(match["name"].strip("\"'“”«» ").casefold().split())
    return name or None, f"{message[: match.start()]} ; {message[match.end() :]}"
