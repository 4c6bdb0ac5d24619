"""The answer to the page's script: what has changed since it last asked."""

from html import escape
from typing import Any

from sitr.errors import explained_failure
from sitr.service import Service
from sitr.ui.page.drawing import draw
from sitr.ui.page.regions import Region
from sitr.ui.page.request import PageRequest
from sitr.ui.page.sessions import PageSessions
from sitr.ui.page.view import Exchange


def exchange(
    service: Service, page_sessions: PageSessions, account: str, asked: Exchange
) -> dict[str, Any]:
    shown = asked.view.notice
    request = PageRequest(service.session(account), page_sessions, asked.view)
    try:
        if asked.act:
            request.carry_out(asked.act)
    except Exception as error:
        request.view.notice = explained_failure(error).text.say(request.language)
    try:
        picture = draw(request, service.keep_days, asked.stamps)
    except Exception as error:
        reason = escape(explained_failure(error).text.say(request.language))
        alert = f'<div><p class="alert" role="alert">{reason}</p></div>'
        return {"broken": True, "regions": [Region("page", "", alert)]}
    return picture._asdict() | {
        "conversation": request.view.conversation,
        "notice": None if request.view.notice == shown else request.view.notice,
    }
