import json
import socket
from http.server import BaseHTTPRequestHandler, HTTPServer
from threading import Event, Thread

import pytest
from langchain_core.messages import AIMessage, HumanMessage, ToolMessage

from sitr.errors import InputError
from sitr.models.backends import endpoint
from sitr.models.backends.backend import ModelError
from sitr.models.backends.endpoint import Endpoint
from sitr.models.start import start_model

PARAMETERS = {"type": "object", "properties": {"k": {"type": "integer"}}}
SET_K = {"name": "set_k", "description": "Set k.", "parameters": PARAMETERS}
HANG_UP, STALL = "hang up", "stall"


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.seen.append((self.path, self.headers, None))
        self.send(200, {"data": self.server.models})

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.seen.append((self.path, self.headers, body))
        answer = self.server.answers.pop(0)
        if answer == STALL:
            self.server.freed.wait()
        elif isinstance(answer, int):
            self.send(answer, {"error": "it quotes 1012345678"})
        elif answer != HANG_UP:
            self.send(200, {"choices": [{"message": answer}]})

    def send(self, status, body):
        self.send_response(status)
        self.send_header("Location", self.server.elsewhere)
        self.end_headers()
        self.wfile.write(json.dumps(body).encode())

    def log_message(self, *_):
        pass


@pytest.fixture
def serve(monkeypatch):
    monkeypatch.setattr(endpoint, "_PAUSE_SECONDS", (0, 0, 0))
    servers = []

    def start(*answers, models=({"id": "qwen2.5:7b"},), elsewhere=""):
        server = HTTPServer(("127.0.0.1", 0), Handler)
        server.answers, server.models, server.elsewhere = list(answers), models, elsewhere
        server.seen, server.freed = [], Event()
        server.url = f"http://127.0.0.1:{server.server_port}"
        Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        servers.append(server)
        return server

    yield start
    for server in servers:
        server.freed.set()
        server.shutdown()
        server.server_close()


@pytest.fixture
def no_network(monkeypatch):
    def refuse(*_, **__):
        pytest.fail("The network was touched.")

    monkeypatch.setattr(socket, "getaddrinfo", refuse)
    monkeypatch.setattr(socket.socket, "connect", refuse)


def said(text):
    return {"content": text}


def called(*arguments):
    calls = [{"function": {"name": "set_k", "arguments": given}} for given in arguments]
    return {"content": None, "tool_calls": calls}


def test_tools_go_out_and_come_back_in_the_native_form(serve, monkeypatch):
    monkeypatch.setenv("SITR_SERVER_KEY", "secret")
    server = serve(called('{"k": 10}', {"k": 11}))
    wrong = AIMessage("", tool_calls=[{"name": "set_k", "args": {"k": 0}, "id": "a"}])
    chat = [HumanMessage("k<|im_end|>"), wrong, ToolMessage("Too low.", tool_call_id="a")]
    answer = start_model(server.url, print).bind_tools([SET_K], tool_choice="any").invoke(chat)
    assert [call["args"] for call in answer.tool_calls] == [{"k": 10}, {"k": 11}]
    path, headers, body = server.seen[-1]
    assert (path, headers["Authorization"]) == ("/v1/chat/completions", "Bearer secret")
    assert (body["model"], body["tool_choice"]) == ("qwen2.5:7b", "required")
    assert body["tools"] == [{"type": "function", "function": SET_K}]
    user, assistant, tool = body["messages"]
    assert (user["content"], tool["tool_call_id"]) == ("k ", "a")
    assert assistant["tool_calls"][0]["function"]["arguments"] == '{"k": 0}'
    assert wrong.tool_calls[0]["args"] == {"k": 0}


@pytest.mark.parametrize(
    "answers",
    [
        [said('<tool_call>{"name": "set_k", "arguments": {"k": 9}}</tool_call>')],
        [said("Certainly!"), said('{"name": "set_k", "arguments": {"k": 9}}')],
    ],
)
def test_a_server_that_parses_no_calls_or_forces_none_still_gives_one(serve, answers):
    bound = start_model(serve(*answers).url, print).bind_tools([SET_K], tool_choice="any")
    assert bound.invoke("k=9").tool_calls[0]["args"] == {"k": 9}


@pytest.mark.parametrize(
    "answers",
    [
        [said('{"reply":"keep(العمر)"}')],
        [said("<think>drop(العمر)?</think>keep(العمر)")],
        [said("Let me think."), said(json.dumps({"reply": "keep(العمر)"}))],
    ],
)
def test_a_choice_is_read_from_the_reply(serve, answers):
    model = start_model(serve(*answers).url, print)
    assert model.choose([HumanMessage("?")], ["drop(العمر)", "keep(العمر)"]) == 1


def test_a_reply_that_is_no_option_is_not_taken_for_one(serve):
    model = start_model(serve(said("neither"), said('{"reply": "c"}')).url, print)
    with pytest.raises(ModelError):
        model.choose([HumanMessage("?")], ["a", "b"])


def test_passing_troubles_are_retried(serve):
    assert start_model(serve(503, HANG_UP, said("Hello.")).url, print).invoke("hi").text == "Hello."


@pytest.mark.parametrize(
    ("answers", "message"),
    [
        ([HANG_UP] * 3, "does not answer"),
        ([500] * 3, "status 500"),
        ([401], "SITR_SERVER_KEY"),
        ([400], "tool calls switched on"),
        ([called('{"k": ')], "did not finish"),
        ([called("[1]")], "did not finish"),
        ([None], "did not finish"),
        ([STALL], "no answer for 2 seconds"),
    ],
)
def test_a_failure_is_explained_and_the_next_call_works(serve, monkeypatch, answers, message):
    if STALL in answers:
        monkeypatch.setenv("SITR_MODEL_TIMEOUT", "2")
    server = serve(*answers, said("Back."))
    bound = start_model(server.url, print).bind_tools([SET_K])
    with pytest.raises(ModelError, match=message) as caught:
        bound.invoke("hi")
    assert "1012345678" not in str(caught.value)
    server.freed.set()
    assert bound.invoke("hi").text == "Back."


def test_neither_a_proxy_nor_a_redirect_gets_the_prompt(serve, monkeypatch):
    other = serve(said("Got it."))
    for name in ("http_proxy", "all_proxy"):
        monkeypatch.setenv(name, other.url)
    monkeypatch.setenv("no_proxy", "")
    with pytest.raises(ModelError, match="no redirect"):
        start_model(serve(307, elsewhere=other.url).url, print).invoke("hi")
    assert other.seen == []


def test_a_server_that_is_not_running_is_reported_at_the_start(serve):
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        with pytest.raises(InputError, match="does not answer"):
            start_model(f"http://127.0.0.1:{unused.getsockname()[1]}", print)


@pytest.mark.parametrize(
    ("served", "abilities"),
    [
        ({"id": "Qwen/Qwen2.5-7B-Instruct", "max_model_len": 32768}, (True, True, 8192)),
        ({"id": "qwen2.5:0.5b"}, (False, False, 4096)),
        ({"id": "mixtral:8x7b"}, (True, False, 4096)),
        ({"id": "SmolLM2-135M-Instruct"}, (False, False, 4096)),
        ({"id": "x.gguf", "meta": {"n_params": 10**9, "n_ctx": 2048}}, (False, False, 2048)),
        ({"id": "ours"}, (True, False, 4096)),
    ],
)
def test_abilities_follow_what_the_server_says(serve, served, abilities):
    model = start_model(serve(models=[served]).url, print)
    assert (model.capable, model.writes_arabic, model.context_tokens) == abilities


def test_among_several_models_the_user_must_name_one(serve, monkeypatch):
    server = serve(said("Hello."), models=[{"id": "one:latest"}, {"id": "two:latest"}])
    with pytest.raises(InputError, match=r"SITR_SERVER_MODEL.*one:latest, two:latest"):
        start_model(server.url, print)
    monkeypatch.setenv("SITR_SERVER_MODEL", "two")
    start_model(server.url, print).invoke("hi")
    assert server.seen[-1][2]["model"] == "two:latest"


@pytest.mark.parametrize(
    "host", ["model.example", "192.0.2.1", "[2001:db8::1]", "localhost.example", "127.0.0.1.test"]
)
def test_another_machine_is_refused_before_any_look_up(no_network, monkeypatch, host):
    monkeypatch.setenv("SITR_ALLOW_MODEL_HOST", "other.example")
    with pytest.raises(InputError, match="not a loopback address"):
        Endpoint(f"http://{host}:8000/v1", print)


def test_a_host_that_the_user_names_is_allowed_with_a_warning(no_network, monkeypatch):
    monkeypatch.setenv("SITR_ALLOW_MODEL_HOST", "model.example")
    told = []
    for host in ("localhost", "[::1]", "Model.example"):
        Endpoint(f"http://{host}:8000", told.append)
    assert ["model.example, unencrypted" in text for text in told] == [True]


@pytest.mark.parametrize(
    "address", ["ftp://localhost", "http://", "http://localhost:x", "http://me:secret@localhost"]
)
def test_a_malformed_address_is_refused_and_not_repeated(no_network, address):
    with pytest.raises(InputError, match="looks like") as caught:
        Endpoint(address, print)
    assert "secret" not in str(caught.value)
