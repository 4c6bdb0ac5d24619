"""What the page's script sends, for tests that need a server and no browser."""

import re
import time
from urllib.parse import quote

from tests.service.people import PASSWORD, PATIENCE


def log_in(client, name, password=PASSWORD):
    return client.post("/sitr/login", data={"name": name, "password": password})


def send_file(client, path):
    named = {"Sitr-File-Name": quote(path.name)}
    return client.post("/sitr/upload", content=path.read_bytes(), headers=named).json()["path"]


def call(client, **fields):
    page = client.post("/sitr/page", json=fields).json()
    return page | {"html": "".join(html for _, _, html in page["regions"])}


def act(client, conversation="", until=lambda page: not page["busy"], **fields):
    """The page, once the act has had its answer."""
    page = call(client, view={"conversation": conversation}, act=fields or None)
    deadline, pause = time.monotonic() + PATIENCE, 0.05
    while not until(page):
        assert time.monotonic() < deadline, page["html"]
        time.sleep(pause := min(2 * pause, 1.5))
        page = call(client, view={"conversation": page["conversation"]})
    view = {"conversation": page["conversation"], "notice": page["notice"] or ""}
    return call(client, view=view)


def upload(client, path, **options):
    stored = send_file(client, path)
    return act(client, do="upload", path=stored, value=path.name, **options)


def plan_on(page):
    return re.search(r'data-seen="(\w+)"', page["html"])[1]
