"""Who a sentence is about. NLI models hardly notice when two parties change places."""

import re
from collections import Counter

from sitr.documents.placeholders import PLACEHOLDER
from sitr.language import language_of

MODAL = (
    r"(?:shall|must|may|will|should|can(?:not)?|(?:has|have|needs?) to|agrees?|undertakes?|"
    r"(?:is|are) (?:not )?(?:required|obliged|entitled|allowed|permitted|prohibited|forbidden|"
    r"responsible|liable|free))"
)
_ROLES = (
    "auditor bank broker buyer client clinic company consultant contractor controller customer "
    "employee employer hospital institute insurer landlord lender borrower licensee licensor "
    "operator partner patient processor provider recipient regulator researcher seller "
    "subcontractor sub-processor supplier tenant university vendor sama sdaia"
).split()
_ARABIC_ROLES = (
    r"طرف الأول|طرف الثاني|بنك المركزي|بنك|مصرف|مورد|مزود|مستشفى|شركة|جامعة|معالج|متعاقد|مقاول|"
    r"متعهد|مستلم|باحث|عميل|موظف|لجنة|إدارة|مسؤول|مدير|رئيس|مجلس"
)
_NAMED = r"\[(?:NAME|ORGANIZATION)_\d+\]"
_TITLED_SUBJECT = re.compile(
    r"\b(?:[Tt]he|[Ee]ach|[Ee]very) ((?:[A-Z][\w-]+ ){1,4})"
    r"(?:shall|must|may|will)(?! (?:not )?be\b)"
)
_OFFICE = re.compile(
    r"\b(?:(?!The |Each |Every |An? )[A-Z][a-z]+ ){0,3}(?:Board|Committee|Council|Department|Desk|"
    r"Director|Division|Manager|Office|Officer|Owner|Steward|Team|Unit|Audit|Resources)(?=s?\b)"
    r"|\bHead of(?: [A-Z][a-z]+){1,3}"
)
_NO_ONE_IN_PARTICULAR = re.compile(r"\b(?:part(?:y|ies)|agreement|policy|circular|data)$")
_DEFINED = re.compile(
    rf"({_NAMED})(?:(?!{_NAMED})[^()]){{0,200}}"
    rf"\((?:\w+ ){{0,5}}[\"“«']?([A-Z][\w -]{{2,30}}?)[\"”»']?\)"
)
_VERB = re.compile(rf"\b{MODAL}\b(?P<passive>(?: not| only| never)? be \w+(?:ed|en|t|d|e)\b)?")
_CLAUSE_START = re.compile(r"[,;:]|\b(?:that|and|but)\b")
_OWNED = re.compile(r"['’]s (?:(?:own|prior|written|express) )*(\w+)")
_ALLOWS = re.compile(r"\b(?:allow|permit|let|give|grant|right)s?\b")
_MAY = re.compile(r"\b(?:may|can|right|entitled|allowed|permitted)\b")


class Parties:
    """The parties of one document. A name and the term defined for it are the same party."""

    def __init__(self, text: str) -> None:
        subjects = Counter(name.strip().casefold() for name in _TITLED_SUBJECT.findall(text))
        defined: list[tuple[str, str]] = _DEFINED.findall(text)
        self._aliases = {name: term.casefold() for name, term in defined}
        titled = {name for name in subjects if not _NO_ONE_IN_PARTICULAR.search(name)}
        # Alone, "office" or "team" is an ordinary word.
        titled |= {office.casefold() for office in _OFFICE.findall(text) if " " in office}
        terms = sorted({*_ROLES, "central bank", *titled, *self._aliases.values()}, key=len)
        self._mention = re.compile(
            rf"({_NAMED})|\b((?i:{'|'.join(map(re.escape, reversed(terms)))}))s?\b(?! Data\b)"
            rf"|(?:ال|لل)({_ARABIC_ROLES})\b"
        )

    def by_term(self, text: str) -> str:
        """With each defined party's term for its placeholder, as the rest of the text has it."""
        if _DEFINED.search(text):
            return text

        def term(name: re.Match[str]) -> str:
            return f"the {self._aliases[name[0]].title()}" if name[0] in self._aliases else name[0]

        return re.sub(r"\b([Tt]he) the\b", r"\1", PLACEHOLDER.sub(term, text))

    def agree(self, claim: str, premise: str, context: str) -> bool:
        """`context` is the passage around the premise, which may name whom "it" stands for."""
        claimed, held, around = (set(self.named_in(text)) for text in (claim, premise, context))
        strangers = claimed - held - around
        placeholders = {self._party(found[0]) for found in PLACEHOLDER.finditer(claim)}
        known = {self._party(found[0]) for found in PLACEHOLDER.finditer(f"{premise} {context}")}
        if placeholders - known - held - around - set(self._aliases.values()):
            return False
        if strangers and held - claimed:
            return False
        if language_of(claim) == "ar":
            # The doer is named first, whether before the verb or after it.
            in_order = [party for party in self.named_in(premise) if party in claimed]
            return len(claimed) < 2 or not claimed <= held or self.named_in(claim)[0] == in_order[0]
        owners = self._owners(premise)
        if any(owners.get(thing, own) != own for thing, own in self._owners(claim).items()):
            return False
        acting, bound = self._actors(claim), self._actors(premise)
        # "The Vendor shall allow the Bank to audit" does say that the Bank may audit.
        if _ALLOWS.search(premise) and _MAY.search(claim):
            return not (acting and acting == bound and len(claimed) > 1 and _only_allows(premise))
        return not (acting and bound) or acting <= bound

    def named_in(self, text: str) -> list[str]:
        return [self._party(match[match.lastindex or 0]) for match in self._mention.finditer(text)]

    def _owners(self, text: str) -> dict[str, set[str]]:
        """For "the Bank's consent", whose consent it is."""
        owners: dict[str, set[str]] = {}
        for match in self._mention.finditer(text):
            if owned := _OWNED.match(text, match.end()):
                owners.setdefault(owned[1].casefold(), set()).update(self.named_in(match[0]))
        return owners

    def _party(self, name: str) -> str:
        return self._aliases.get(name, name.casefold())

    def _actors(self, text: str) -> set[str]:
        """Those who must or may do something."""
        actors: set[str] = set()
        start = 0
        verbs = list(_VERB.finditer(text))
        for verb in verbs:
            if verb["passive"]:
                doer = re.search(r"\bby (?:the )?(\S+(?: \S+){0,3})", text[verb.end() :])
                actors.update(self._subject(doer[1]) if doer else ())
            else:
                parts = _CLAUSE_START.split(text[start : verb.start()])
                actors.update(self._subject(parts[-1] if parts[-1].strip() else parts[0]))
            start = verb.end()
        return actors if verbs else set(self._subject(text, only_if_first=True))

    def _subject(self, words: str, only_if_first: bool = False) -> list[str]:
        words = re.sub(r"^\s*(?:(?:the|each|every|an?|only)\s+)*", "", words, flags=re.IGNORECASE)
        found = (self._mention.match if only_if_first else self._mention.search)(words)
        is_owner = found and words[found.end() :].startswith(("'", "’"))
        is_passive = only_if_first and re.search(r"\b(?:is|are|gets?) \w+(?:ed|en|id|ld)\b", words)
        return [] if not found or is_owner or is_passive else self.named_in(found[0])


def _only_allows(premise: str) -> bool:
    return not re.search(r"\b(?:may|can)\b", premise)
