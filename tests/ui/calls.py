"""What the page's script sends, for tests that need a server and no browser."""

import time

from tests.desk.people import PASSWORD


def log_in(client, name, password=PASSWORD):
    return client.post("/sitr/login", data={"name": name, "password": password})


def send_file(client, path):
    return client.post("/gradio_api/upload", files={"files": (path.name, path.read_bytes())})


def call(client, data, session="a tab"):
    (page,) = (
        part for part in client.get("/config").json()["components"] if part["type"] == "html"
    )
    fields = {"component_id": page["id"], "fn_name": "exchange", "session_hash": session}
    return client.post("/gradio_api/component_server/", json=fields | {"data": data})


def act(client, conversation="", **fields):
    """The page, once the act has had its answer."""
    reply = call(client, {"view": {"conversation": conversation}, "act": fields or None}).json()
    while reply["busy"]:
        time.sleep(0.05)
        reply = call(client, {"view": {"conversation": reply["conversation"]}}).json()
    view = {"conversation": reply["conversation"], "notice": reply["notice"] or ""}
    return call(client, {"view": view}).json()
