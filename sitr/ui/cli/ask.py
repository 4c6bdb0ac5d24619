"""`sitr ask`: one question on the law."""

import sys
from typing import TYPE_CHECKING

from sitr.errors import InputError
from sitr.language import language_of
from sitr.plan.file import json_text
from sitr.regulations.answering.answers import answer
from sitr.regulations.answering.drafting import worded
from sitr.ui.cli.terminal import show, tell

if TYPE_CHECKING:
    from sitr.models.chat import ChatModel


def ask(question: str, model_choice: str | None, as_json: bool) -> None:
    if not question.strip():
        raise InputError('The question is empty. Try: sitr ask "Is an IBAN personal data?"')
    language = language_of(question)
    model = _named_model(model_choice)
    given = worded(answer(question), question, model, language)
    if not as_json:
        show(given.text.say(language))
        return
    citations = [
        {
            "id": each.provision.id,
            "relation": each.relation,
            "status": each.provision.status,
            "subject": each.provision.subject.say(language),
            "source": each.provision.source,
        }
        for each in given.citations
    ]
    sys.stdout.write(json_text({"answer": given.text.say(language), "citations": citations}))


def _named_model(choice: str | None) -> "ChatModel | None":
    """The default model is not fetched: the stored text answers without one, and sooner."""
    if choice is None or choice.lower() == "none":
        return None
    from sitr.models.start import start_model

    return start_model(choice, tell)
