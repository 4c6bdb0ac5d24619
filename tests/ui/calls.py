"""What the page's script sends, for tests that need a server and no browser."""

import re
import time
from functools import cache

from tests.service.people import PASSWORD, PATIENCE


def log_in(client, name, password=PASSWORD):
    return client.post("/sitr/login", data={"name": name, "password": password})


def send_file(client, path):
    return client.post("/gradio_api/upload", files={"files": (path.name, path.read_bytes())})


@cache
def _page_id(client):
    parts = client.get("/config").json()["components"]
    return next(part["id"] for part in parts if part["type"] == "html")


def call(client, data, session="a tab"):
    fields = {"component_id": _page_id(client), "fn_name": "exchange", "session_hash": session}
    return client.post("/gradio_api/component_server/", json=fields | {"data": data})


def act(client, conversation="", until=lambda page: not page["busy"], **fields):
    """The page, once the act has had its answer."""
    page = call(client, {"view": {"conversation": conversation}, "act": fields or None}).json()
    deadline, pause = time.monotonic() + PATIENCE, 0.05
    while not until(page):
        assert time.monotonic() < deadline, page["html"]
        time.sleep(pause := min(2 * pause, 1.5))
        page = call(client, {"view": {"conversation": page["conversation"]}}).json()
    view = {"conversation": page["conversation"], "notice": page["notice"] or ""}
    return call(client, {"view": view}).json()


def upload(client, path, **options):
    (stored,) = send_file(client, path).json()
    return act(client, do="upload", path=stored, value=path.name, **options)


def plan_on(page):
    return re.search(r'data-seen="(\w+)"', page["html"])[1]
