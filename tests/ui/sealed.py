"""A conversation with every way out switched on. test_server.py runs it with no network."""

import os
import socketserver
import subprocess
import sys
from threading import Thread
from urllib.parse import urlsplit

import httpx
import pytest
from playwright.sync_api import expect

from sitr.store.keys import load_key
from tests.helpers import read_csv, smallest_group
from tests.service.people import QUASI, files_holding, planted, write_people
from tests.ui.browsing import PATIENCE_MS, launched_chromium, served
from tests.ui.calls import act

# Python runs this at the start of the server, and of any Python that the server starts.
RECORDER = """
import pathlib, sys

def record(event, arguments):
    # llama.cpp's Unix socket is a file, and leads off no machine.
    if event == "socket.connect" and str(arguments[1]).endswith("/llama.sock"):
        return
    if event in ("socket.connect", "socket.sendto", "socket.getaddrinfo", "socket.gethostbyname"):
        with pathlib.Path(__file__).with_name("attempts").open("a") as file:
            print(event, arguments, file=file)

sys.addaudithook(record)
"""
SWITCHED_ON = """LANGSMITH_TRACING LANGSMITH_TRACING_V2 LANGCHAIN_TRACING_V2 LANGCHAIN_TRACING
    LANGSMITH_OTEL_ENABLED GRADIO_SHARE GRADIO_ANALYTICS_ENABLED GRADIO_RUN_HISTORY
    GRADIO_MCP_SERVER GRADIO_SSR_MODE GRADIO_VIBE_MODE USE_HUB_KERNELS""".split()
# The proxies catch native code too, which Python's hook does not see.
ADDRESSES = """LANGSMITH_ENDPOINT LANGCHAIN_ENDPOINT OTEL_EXPORTER_OTLP_ENDPOINT HF_ENDPOINT
    GRADIO_ROOT_PATH HTTP_PROXY HTTPS_PROXY ALL_PROXY http_proxy https_proxy all_proxy""".split()


@pytest.fixture
def elsewhere():
    """Stands for the rest of the world. It notes each caller, and passes nothing on."""
    calls = []

    class Noted(socketserver.StreamRequestHandler):
        def handle(self):
            calls.append(self.rfile.readline())
            self.wfile.write(b"HTTP/1.1 204 No Content\r\nConnection: close\r\n\r\n")

    with socketserver.ThreadingTCPServer(("127.0.0.1", 0), Noted) as server:
        server.daemon_threads, server.calls = True, calls
        server.url = f"http://127.0.0.1:{server.server_address[1]}"
        Thread(target=server.serve_forever, daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
def browser():
    # Autofill describes every form to Chromium's maker, through the page's proxy.
    with launched_chromium("--disable-features=AutofillServerCommunication") as browser:
        yield browser


def test_a_whole_conversation_reaches_nothing_else_and_leaves_nothing(
    real_model, real_embeddings, browser, elsewhere, tmp_path, sitr_home
):
    hook, outside = tmp_path / "hook", tmp_path / "outside"
    for folder in (hook, outside):
        folder.mkdir()
    (hook / "sitecustomize.py").write_text(RECORDER)
    env = {k: v for k, v in os.environ.items() if k.lower() not in ("no_proxy", "hf_hub_offline")}
    env |= dict.fromkeys(SWITCHED_ON, "true") | dict.fromkeys(ADDRESSES, elsewhere.url)
    env |= {"LANGSMITH_API_KEY": "x", "PYTHONPATH": str(hook)}
    env |= dict.fromkeys(("TMPDIR", "GRADIO_TEMP_DIR", "GRADIO_ALLOWED_PATHS"), str(outside))
    people, image = write_people(tmp_path / "people.csv"), f"<img src='{elsewhere.url}/a.png'>"
    frame = read_csv(people).assign(**{image: f"![a]({elsewhere.url}/b.png)"})
    frame.to_csv(people, index=False)

    with (
        (outside / "server.log").open("w") as log,
        served("--port", 0, "--model", real_model, log=log, env=env) as link,
    ):
        own = urlsplit(link).netloc
        context = browser.new_context(
            proxy={"server": elsewhere.url, "bypass": f"<-loopback>,{own}"},
            viewport={"width": 1366, "height": 800},
            reduced_motion="reduce",
        )
        context.set_default_timeout(PATIENCE_MS)
        page, asked_for, refused = context.new_page(), set(), []
        context.on("request", lambda request: asked_for.add(urlsplit(request.url).netloc))
        page.on("response", lambda answer: answer.status >= 400 and refused.append(answer.url))
        page.on(
            "console", lambda said: "Security Policy" in said.text and refused.append(said.text)
        )

        def say(message, answer):
            page.fill("#message", message)
            page.press("#message", "Enter")
            expect(page.locator("#log")).to_contain_text(answer, timeout=PATIENCE_MS)

        page.goto(link)
        page.set_input_files("#choose-table", people)
        expect(page.locator("#log")).to_contain_text(image, timeout=PATIENCE_MS)
        say("set k to 3", "k is now 3")
        say(f"why is the iban {frame.iban[0]} removed?", "PDPL Art.")
        page.wait_for_selector("#sitr[data-settled=true]")
        page.click("#approve")
        downloads = {}
        for what in ("data", "PDF"):
            with page.expect_download() as download:
                page.click(f"#get-{what}")
            downloads[what] = download.value.path()
        assert smallest_group(read_csv(downloads["data"]), QUASI, "customer_id") >= 3
        assert downloads["PDF"].read_bytes().startswith(b"%PDF")
        assert asked_for - {""} == {own} and refused == []

        # Were an image to get into the page after all, the browser would refuse it.
        load = (
            "src => new Promise(done => Object.assign(new Image(), {src, onerror: () => done()}))"
        )
        page.evaluate(load, f"{elsewhere.url}/c.png")
        with httpx.Client(base_url=f"http://{own}", trust_env=False, timeout=120) as client:
            client.get(link)
            for route in ("file=", "proxy="):
                assert client.get(f"/gradio_api/{route}{elsewhere.url}/d.csv").status_code == 403
            assert "not here" in act(client, do="upload", path=f"{elsewhere.url}/e.csv")["html"]
            (upload,) = files_holding(planted(people), sitr_home, outside)
            assert upload.name == "people.csv"
            act(client, do="delete", value=urlsplit(page.url).fragment)
        assert not files_holding(planted(people), sitr_home, outside)

    assert files_holding([load_key().secret.hex()], sitr_home, outside) == [sitr_home / "key"]
    assert not list((sitr_home / "uploads").iterdir())
    assert not (hook / "attempts").exists(), (hook / "attempts").read_text()
    assert elsewhere.calls == []

    # The recorders do see an attempt when there is one.
    context.new_page().evaluate(load, f"{elsewhere.url}/seen.png")
    assert elsewhere.calls[0].startswith(f"GET {elsewhere.url}/seen.png".encode())
    connect = f"import socket; socket.create_connection({elsewhere.server_address})"
    subprocess.run([sys.executable, "-c", connect], env=env, check=True)
    assert "socket.connect" in (hook / "attempts").read_text()
