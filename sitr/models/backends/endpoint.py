"""HTTP to a model server, and to nowhere else."""

import os
import re
import ssl
import time
from contextlib import suppress
from enum import Enum
from ipaddress import ip_address
from typing import Any

import httpx

from sitr.errors import InputError
from sitr.language import Text
from sitr.models.backends.backend import ModelError, Pulse
from sitr.models.fetch import Tell
from sitr.models.watch import patience_seconds, stalled

# Before each attempt.
_PAUSE_SECONDS = (0.0, 0.5, 2.0)
_CONNECT_SECONDS = 5.0
_PASSING_TROUBLES = (408, 429, 500, 502, 503, 504)
_UNREACHABLE = Text(
    "The model server at {address} does not answer. Start it and try again; nothing was lost.",
    "خادم النموذج على {address} لا يستجيب. شغّله ثم أعد المحاولة، فلم يُفقد شيء.",
)
_REFUSED = Text(
    "The model server at {address} answered with status {status}. {cure}",
    "ردّ خادم النموذج على {address} بالرمز {status}. {cure}",
)
_REDIRECT = Text(
    "Sitr follows no redirect: give --model the final address.",
    "لا يتبع «ستر» أي إعادة توجيه، فاكتب العنوان النهائي في ‎--model.",
)
_KEY = Text("Set SITR_SERVER_KEY to its key.", "ضع مفتاحه في SITR_SERVER_KEY.")
_CURES = {
    400: Text(
        "Check that its model is a chat model, and look at its log.",
        "تأكد أن نموذجه نموذج محادثة، وراجع سجلّه.",
    ),
    401: _KEY,
    403: _KEY,
    404: Text(
        "Check the address, which usually ends in /v1, and SITR_SERVER_MODEL.",
        "راجع العنوان، وهو ينتهي عادةً بـ v1، وراجع SITR_SERVER_MODEL.",
    ),
}
_SEE_LOG = Text("Look at its log, and try again.", "راجع سجلّه ثم أعد المحاولة.")
_NOT_JSON = Text(
    "The answer from {address} is not JSON. Check that it is an OpenAI-compatible server.",
    "الرد الوارد من {address} ليس بصيغة JSON. تأكد أنه خادم متوافق مع واجهة OpenAI.",
)
_ELSEWHERE = Text(
    "{host} is not a loopback address, so your messages and the table's headers could leave this "
    "machine. Use 127.0.0.1, or allow it with SITR_ALLOW_MODEL_HOST={host}.",
    "العنوان {host} ليس عنوانًا محليًا، فقد تخرج رسائلك وعناوين أعمدة الجدول من هذا الجهاز. استخدم "
    "127.0.0.1، أو اسمح به عبر SITR_ALLOW_MODEL_HOST={host}.",
)
_BAD_KEY = Text(
    "SITR_SERVER_KEY must be one line of ASCII text.",
    "يجب أن تكون قيمة SITR_SERVER_KEY سطرًا واحدًا من محارف ASCII.",
)
_BAD_ADDRESS = Text(
    "A model server's address looks like http://127.0.0.1:8000/v1. Its key goes in "
    "SITR_SERVER_KEY, and the model's name in SITR_SERVER_MODEL.",
    "يُكتب عنوان خادم النموذج هكذا: http://127.0.0.1:8000/v1. ويوضع مفتاحه في SITR_SERVER_KEY، "
    "واسم النموذج في SITR_SERVER_MODEL.",
)


class Objection(Enum):
    """What a server found wrong with a request. Only its words tell: llama.cpp may answer 500."""

    LENGTH = r"context (length|size)"
    THINKING_SWITCH = r"reasoning.effort|chat_template_kwargs"
    FORM = r"template|jinja|\broles?\b|support tools|tool.choice"

    @classmethod
    def of(cls, response: httpx.Response) -> "Objection | None":
        if response.status_code not in (400, 422, 500):
            return None
        return next((each for each in cls if re.search(each.value, response.text, re.I)), None)


class NotJsonError(ModelError):
    pass


class RefusedError(ModelError):
    """The server's own words are left out: they may quote the prompt or the key."""

    def __init__(self, address: "Endpoint", status: int, objection: Objection | None) -> None:
        cure = _REDIRECT if 300 <= status < 400 else _CURES.get(status, _SEE_LOG)
        super().__init__(_REFUSED.fill(address=address, status=status, cure=cure))
        self.status, self.objection = status, objection


class Endpoint:
    """Making one checks the address, and neither connects nor looks a name up."""

    def __init__(self, address: str, tell: Tell) -> None:
        self._url = _parsed(address)
        self._patience = patience_seconds()
        host = self._url.host
        if not _is_loopback(host):
            if os.environ.get("SITR_ALLOW_MODEL_HOST", "").lower() != host:
                raise InputError(_ELSEWHERE.fill(host=host))
            how = "" if self._url.scheme == "https" else ", unencrypted"
            tell(f"Messages, headers and masked samples go to {host}{how}, as you allowed.")
        key = os.environ.get("SITR_SERVER_KEY", "").strip()
        if not (key.isascii() and key.isprintable()):
            raise InputError(_BAD_KEY)
        self._client = httpx.Client(
            base_url=self._url,
            headers={"Authorization": f"Bearer {key}"} if key else {},
            timeout=httpx.Timeout(self._patience, connect=min(_CONNECT_SECONDS, self._patience)),
            # A proxy in the environment, or a redirect, would take the prompt elsewhere.
            trust_env=False,
            follow_redirects=False,
            # The system's authorities, which include an organization's own.
            verify=ssl.create_default_context(),
        )

    def __str__(self) -> str:
        return str(self._url)

    def ask(self, path: str, body: Any = None, pulse: Pulse = lambda: None) -> Any:
        for pause in _PAUSE_SECONDS:
            time.sleep(pause)
            pulse()
            try:
                response = self._client.request("GET" if body is None else "POST", path, json=body)
            # Asking again would only lengthen the queue of a server that is too slow.
            except httpx.ReadTimeout as error:
                raise stalled(self._patience) from error
            except httpx.RequestError:
                failure = ModelError(_UNREACHABLE.fill(address=self))
                continue
            if response.is_success:
                with suppress(ValueError):
                    return response.json()
                raise NotJsonError(_NOT_JSON.fill(address=self))
            objection = Objection.of(response)
            failure = RefusedError(self, response.status_code, objection)
            if objection or response.status_code not in _PASSING_TROUBLES:
                break
        raise failure

    def models_at(self, path: str) -> list[dict[str, Any]]:
        """From the list that one make of server has. It is empty for any other make."""
        try:
            return [dict(model) for model in self.ask(path)["models"]]
        except RefusedError as error:
            if error.status in _PASSING_TROUBLES:
                raise
        except (NotJsonError, LookupError, TypeError, ValueError):
            pass
        return []


def _parsed(address: str) -> httpx.URL:
    """With the parser that will connect, so that the check and the connection cannot disagree."""
    with suppress(httpx.InvalidURL, ValueError):
        url = httpx.URL(address.strip())
        extras = url.userinfo or url.query or url.fragment
        if url.scheme in ("http", "https") and url.host and not extras and (url.port or 0) < 2**16:
            path = url.path.rstrip("/").removesuffix("/chat/completions")
            return url.copy_with(path=path or "/v1")
    raise InputError(_BAD_ADDRESS)


def _is_loopback(host: str) -> bool:
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"
