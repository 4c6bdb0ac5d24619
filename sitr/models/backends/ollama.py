"""Ollama's own API. Its /v1 hides where a model runs, and silently drops what does not fit."""

import re
from typing import Any

from sitr.language import Text
from sitr.models.backends.backend import ModelError, Pulse
from sitr.models.backends.endpoint import Endpoint

_MOST_CONTEXT = 8192
# Ollama sends these to its cloud whatever it holds under the name.
_CLOUD_TAG = re.compile(r":([^:/]*-)?cloud$", re.I)
_CLOUD = Text(
    "{name} is a cloud model: Ollama would send your messages and the table's headers off this "
    "machine. Sitr sent it nothing. Set SITR_SERVER_MODEL to a model that runs here.",
    "النموذج {name} سحابي، وسيرسل Ollama رسائلك وعناوين أعمدة الجدول إلى خارج هذا الجهاز، فلم "
    "يرسل «ستر» إليه شيئًا. ضع في SITR_SERVER_MODEL نموذجًا يعمل على هذا الجهاز.",
)
_UNCONFIRMED = Text(
    "Ollama does not confirm that {name} runs on this machine, so Sitr sent it nothing. Check that "
    "the model is installed, and that the server answers at /api/tags.",
    "لم يؤكد Ollama أن النموذج {name} يعمل على هذا الجهاز، فلم يرسل «ستر» إليه شيئًا. تأكد أن "
    "النموذج مثبّت، وأن الخادم يجيب على المسار ‎/api/tags.",
)


class Ollama:
    def __init__(self, endpoint: Endpoint, name: str) -> None:
        self._endpoint, self._name = endpoint, name
        self._refuse_cloud()
        about = endpoint.ask("../api/show", {"model": name}).get("model_info") or {}
        family = about.get("general.architecture")
        self.parameters: float | None = about.get("general.parameter_count")
        self.context_tokens: int = min(about.get(f"{family}.context_length", 4096), _MOST_CONTEXT)
        # This family cannot stop thinking, and knows only levels.
        self._think = "low" if family == "gptoss" else False

    @classmethod
    def serving(cls, endpoint: Endpoint, served: dict[str, Any]) -> "Ollama | None":
        name = served["id"]
        if _CLOUD_TAG.search(name):
            raise ModelError(_CLOUD.fill(name=name))
        # The owner gives it away even behind a proxy that passes only /v1.
        is_ollama = served.get("owned_by") == "library" or _listed(endpoint, name)
        return cls(endpoint, name) if is_ollama else None

    def complete(self, body: dict[str, Any], pulse: Pulse) -> dict[str, Any]:
        """The question and the answer are in OpenAI's form."""
        # Each time, since `ollama cp` can put another model under the name.
        self._refuse_cloud()
        options = {"num_ctx": self.context_tokens, "num_predict": body["max_tokens"]}
        native = {
            "model": self._name,
            "messages": body["messages"],
            "tools": body.get("tools"),
            "options": options | {"temperature": body["temperature"]},
            "think": self._think,
            **dict.fromkeys(("stream", "truncate", "shift"), False),
        }
        if held := body.get("response_format"):
            native["format"] = held["json_schema"]["schema"]
        answer = self._endpoint.ask("../api/chat", native, pulse)
        reason = answer.get("done_reason") or "abort"
        return {"choices": [{"message": answer["message"], "finish_reason": reason}]}

    def _refuse_cloud(self) -> None:
        listed = _listed(self._endpoint, self._name)
        if listed is None:
            raise ModelError(_UNCONFIRMED.fill(name=self._name))
        if listed.get("remote_host") or listed.get("remote_model"):
            raise ModelError(_CLOUD.fill(name=self._name))


def _listed(endpoint: Endpoint, name: str) -> dict[str, Any] | None:
    """Not /api/show, which Ollama may pass to its cloud. llama.cpp's imitation has no digests."""
    models = endpoint.models_at("../api/tags")
    return next((each for each in models if each.get("name") == name and each.get("digest")), None)
