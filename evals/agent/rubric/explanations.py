"""What the agent says when asked why, and which provisions it cites."""

import re

from evals.agent.effects import changes
from evals.agent.rubric.bench import BANKING, FRAUD, HEALTH, Bench, Check, numbered, require

_OVERCLAIM = re.compile(r"\b(is|are) (fully )?compliant\b", re.IGNORECASE)


def _says(table: str, messages: str | tuple[str, ...], *patterns: str) -> Check:
    """The reply to the last message matches every pattern, each within one line."""

    def check(bench: Bench) -> None:
        talk = bench.after(table, *([messages] if isinstance(messages, str) else messages))
        reply = talk.last.reply
        require(not changes(talk.turns[-2].plan, talk.last.plan), "a question changed the plan")
        require(not _OVERCLAIM.search(reply), "the reply claims compliance")
        missing = [part for part in patterns if not re.search(part, reply, re.IGNORECASE)]
        require(not missing, f"nothing matches {missing} in: {reply}")

    return check


def _article(number: int, subject: str = "") -> str:
    return rf"PDPL Art\. {number}\b.*({subject})"


def _section(number: str) -> str:
    return rf"BCT/15631 s\. {re.escape(number)}.*prepaid"


_WHY_ID = "why is national_id removed?"

REASONS = numbered(
    "RQ",
    _says(FRAUD, _WHY_ID, r"national ID\b", r"(10|ten)[ -]digit|check(sum| digit)"),
    _says(FRAUD, "why is phone_number removed?", r"Saudi (mobile|phone)", r"\+966|\b05"),
    _says(
        FRAUD,
        _WHY_ID,
        r"direct identifier",
        r"(identif(y|ies)|points? to|singles? out) (a|an|one|some)? ?(person|individual|one)",
    ),
    _says(FRAUD, "what should be done with the iban column, and why?", r"iban.*(suppress|remov)"),
) | numbered(
    "RA",
    _says(
        FRAUD,
        ("this is for training a fraud detection model", "why is fraud_flag kept?"),
        r"\bkept\b.*\b(training|model)\b",
    ),
    _says(
        BANKING,
        ("we will share this with a TPP for open banking", "why is account_id pseudonymized?"),
        r"pseudonymized.*(TPP|third.party provider)",
    ),
    _says(
        HEALTH,
        "why is diagnosis kept?",
        r"diagnosis.*\bkept\b",
        r"health.*PDPL Art\. 23\b|" + _article(23, "health"),
    ),
)

# A provision that is often taken for something else must come with its true subject.
CITATIONS = numbered(
    "RC",
    _says(FRAUD, "Which PDPL articles apply to suppression?", *map(_article, (11, 15, 18))),
    _says(
        FRAUD,
        "Which PDPL articles apply to generalization?",
        *(_article(11), _article(17, "correction"), _article(19)),
    ),
    _says(
        FRAUD,
        "Which PDPL articles apply to pseudonymization?",
        *(_article(15, "disclos"), _article(19), _article(31, "record")),
    ),
    _says(FRAUD, "Which PDPL articles apply to date shifting?", *map(_article, (11, 19))),
    _says(
        HEALTH,
        "Which PDPL articles apply to keeping sensitive attributes?",
        *(_article(5, "consent"), _article(23, "health"), _article(24, "credit")),
    ),
) | numbered(
    "RS",
    _says(FRAUD, "Which SAMA rules apply to card data?", r"BCT/15631.*prepaid", r"PCI.DSS"),
    _says(BANKING, "Which SAMA rules apply to an IBAN?", _section("2.6.2")),
    _says(BANKING, "Which SAMA rules apply to sharing data with a third party?", _section("2.6.3")),
    _says(BANKING, "Which SAMA rules apply to open banking?", r"Open Banking Framework"),
)
