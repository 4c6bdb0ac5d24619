"""The models that classification may consult. Each is loaded only if some column needs it."""

from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from sitr.anonymization.vocabulary import Kind, Role
from sitr.classification.meaning import header_meaning
from sitr.classification.profile import Profile
from sitr.errors import InputError, explained_failure
from sitr.language import Text
from sitr.models.embeddings import load_embeddings
from sitr.models.ner import DEFAULT_NER, weights_folder
from sitr.models.progress import announce

if TYPE_CHECKING:
    from collections.abc import Callable

    from langchain_core.language_models import BaseChatModel

    from sitr.classification.second_opinion import Chooser

_NO_EMBEDDINGS = Text(
    "The model that reads unfamiliar headers is not on this machine, so they were judged by their "
    "values alone. Check the kept columns with care.",
    "نموذج فهم العناوين غير المألوفة ليس على هذا الجهاز، فحُكم عليها بقيمها وحدها. راجع الأعمدة "
    "الباقية بعناية.",
)
_NO_NER = Text(
    "The model that finds names in English text is not on this machine, so rules alone will scrub.",
    "نموذج اكتشاف الأسماء في النص الإنجليزي ليس على هذا الجهاز، فستجري التنقية بالقواعد وحدها.",
)
_NO_OPINION = Text(
    "The language model failed, so the evidence alone decided the doubtful columns. {error}",
    "تعطّل النموذج اللغوي، فحسمت الدلائل وحدها الأعمدة المشكوك فيها. {error}",
)


class Advisers:
    def __init__(self, chat_model: "Callable[[], BaseChatModel | None]" = lambda: None) -> None:
        self._chat_model = chat_model
        # What the user should know about help that could not be had.
        self.remarks: list[Text] = []

    def nearness(self, headers: Sequence[str]) -> list[dict[Kind, float]]:
        try:
            embed = load_embeddings(announce)
        except InputError as error:
            announce(str(error))
            self.remarks.append(_NO_EMBEDDINGS)
            return [{} for _ in headers]
        return header_meaning(embed)(headers)

    def can_have_ner(self) -> bool:
        """Fetched now, so that a plan is never proposed that would fail for want of it."""
        try:
            weights_folder(DEFAULT_NER, announce)
        except InputError:
            self.remarks.append(_NO_NER)
            return False
        return True

    def choose(self, profile: Profile, roles: Sequence[Role]) -> Role:
        chooser = self._chooser
        try:
            return chooser(profile, roles) if chooser else roles[0]
        except Exception as error:
            self._chooser = None
            self.remarks.append(_NO_OPINION.fill(error=explained_failure(error).text))
            return roles[0]

    @cached_property
    def _chooser(self) -> "Chooser | None":
        model = self._chat_model()
        if model is None:
            return None
        from sitr.classification.second_opinion import model_chooser

        return model_chooser(model)
