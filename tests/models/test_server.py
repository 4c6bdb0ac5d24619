"""The mock answers in the forms and words of Ollama, llama.cpp, vLLM and LM Studio."""

import json
import socket
from http.server import BaseHTTPRequestHandler, HTTPServer
from threading import Event, Thread

import pytest
from langchain_core.messages import AIMessage, HumanMessage, SystemMessage, ToolMessage

from sitr.errors import InputError
from sitr.language import language_of
from sitr.models.backends import endpoint
from sitr.models.backends.backend import ModelError
from sitr.models.backends.endpoint import Endpoint
from sitr.models.start import start_model

PARAMETERS = {"type": "object", "properties": {"k": {"type": "integer"}}}
SET_K = {"name": "set_k", "description": "Set k.", "parameters": PARAMETERS}
HANG_UP, STALL = "hang up", "stall"
K_IS_9 = '<tool_call>{"name": "set_k", "arguments": {"k": 9}}</tool_call>'
REMOTE = {"remote_model": "big", "remote_host": "https://cloud.example"}


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.seen.append((self.path, self.headers, None))
        pages = {"/v1/models": {"data": self.server.models}} | self.server.pages
        page = pages.get(self.path, 404)
        self.send(*((page, {}) if isinstance(page, int) else (200, page)))

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        if self.path in self.server.pages:
            self.send(200, self.server.pages[self.path])
            return
        self.server.seen.append((self.path, self.headers, body))
        if objection := self.server.objects(body):
            self.send(objection[0], {"error": {"message": objection[1]}})
            return
        answer = self.server.answers.pop(0)
        if answer == STALL:
            self.server.freed.wait()
        elif isinstance(answer, int):
            self.send(answer, {"error": "it quotes 1012345678"})
        elif answer != HANG_UP:
            # Ollama's own answers, and whole ones, go as they are.
            whole = answer and ("message" in answer or "choices" in answer)
            self.send(200, answer if whole else {"choices": [{"message": answer}]})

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

    def start(*answers, models=({"id": "qwen2.5:7b"},), elsewhere="", pages=(), objects=None):
        server = HTTPServer(("127.0.0.1", 0), Handler)
        server.answers, server.models, server.elsewhere = list(answers), models, elsewhere
        server.seen, server.freed = [], Event()
        server.pages, server.objects = dict(pages), objects or (lambda _: None)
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


def ended(message, reason, **usage):
    return {"choices": [{"message": message, "finish_reason": reason}], "usage": usage}


def prompts(server):
    return [body for _, _, body in server.seen if body]


def tags(name, **fields):
    return {"models": [{"name": name, "digest": "9a61c555", **fields}]}


@pytest.fixture
def ollama(serve):
    def start(*answers, name="ours:latest", owner="library", listed=None, **options):
        about = {"general.architecture": "qwen3", "qwen3.context_length": 40960}
        pages = {"/api/tags": listed or tags(name), "/api/show": {"model_info": about}}
        return serve(*answers, models=[{"id": name, "owned_by": owner}], pages=pages, **options)

    return start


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
        [said(K_IS_9)],
        [said("Certainly!"), said('{"name": "set_k", "arguments": {"k": 9}}')],
        [said("<tool_call>9</tool_call>"), said('{"name": "set_k", "arguments": {"k": 9}}')],
        [ended(said("Here is"), "length"), said('{"name": "set_k", "arguments": {"k": 9}}')],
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
        ([400], "is a chat model"),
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


def test_lm_studio_gives_the_context_that_it_loaded(serve):
    loaded = [{"id": "qwen2.5:7b", "config": {"context_length": 2048}}]
    # It answers 200 to a path that it does not know.
    pages = {
        "/api/tags": {"error": "Unexpected endpoint or method."},
        "/api/v1/models": {"models": [{"loaded_instances": loaded}]},
    }
    assert start_model(serve(pages=pages).url, print).context_tokens == 2048


@pytest.mark.parametrize(
    ("unknown", "left"),
    [
        ((), {"chat_template_kwargs", "reasoning_effort"}),
        (("reasoning_effort",), {"chat_template_kwargs"}),
        (("reasoning_effort", "chat_template_kwargs"), set()),
    ],
)
def test_thinking_is_turned_off_in_each_way_that_the_server_takes(serve, unknown, left):
    def objects(body):
        return next(((400, f"loc: ('body', '{key}')") for key in unknown if key in body), None)

    server = serve(said("One."), said("Two."), objects=objects)
    model = start_model(server.url, print)
    assert [model.invoke("hi").text for _ in range(2)] == ["One.", "Two."]
    assert len(prompts(server)) == 2 + len(unknown)
    off = {
        "chat_template_kwargs": {"enable_thinking": False, "thinking": False},
        "reasoning_effort": "none",
    }
    last = prompts(server)[-1]
    assert {key: last[key] for key in off if key in last} == {key: off[key] for key in left}


@pytest.mark.parametrize(
    "message",
    [
        said(f"<think>{K_IS_9}</think>No."),
        said(f"{K_IS_9}\n</think>\n\nNo."),
        said(f"No.<think>{K_IS_9}"),
        said("No.") | {"reasoning": K_IS_9},
        said("No.") | {"reasoning_content": K_IS_9},
    ],
)
def test_thoughts_are_neither_shown_nor_obeyed(serve, message):
    answer = start_model(serve(message).url, print).bind_tools([SET_K]).invoke("hi")
    assert (answer.text, answer.tool_calls) == ("No.", [])


@pytest.mark.parametrize("message", [said("<think>Well. So"), said(None) | {"reasoning": "Well."}])
def test_a_model_that_only_thinks_is_named_as_the_cause(serve, message):
    with pytest.raises(ModelError, match="Turn thinking off"):
        start_model(serve(ended(message, "length")).url, print).invoke("hi")


@pytest.mark.parametrize(
    "answer",
    [
        ended(called('{"k": 1}'), "length"),
        ended(called(""), "abort"),
        ended(called('{"k": 1}'), "tool_calls", completion_tokens=20),
        ended(said(K_IS_9), "length"),
        ended(said("I will now"), "length"),
    ],
)
def test_no_call_is_taken_from_a_cut_answer(serve, answer):
    bound = start_model(serve(answer).url, print).bind_tools([SET_K])
    with pytest.raises(ModelError, match="did not finish"):
        bound.invoke("hi", max_tokens=20)


def test_a_cut_choice_is_not_taken_for_a_shorter_one(serve):
    model = start_model(serve(ended(said("keep"), "length"), said("keep all")).url, print)
    assert model.choose([HumanMessage("?")], ["keep", "keep all"]) == 1


@pytest.mark.parametrize(
    ("cut", "whole"),
    [
        ("It is kept.\nThe risk is 3.", "It is kept."),
        ("هل يُنشر؟ نعم. يجوز نقله إلا", "هل يُنشر؟ نعم."),
        ("You may share it unless", ""),
    ],
)
def test_cut_prose_keeps_only_its_whole_sentences(serve, cut, whole):
    assert start_model(serve(ended(said(cut), "length")).url, print).invoke("hi").text == whole


def test_the_schemas_count_against_the_context(serve):
    server = serve(said("Fine."), models=[{"id": "ours", "max_model_len": 1000}])
    bound = start_model(server.url, print).bind_tools([SET_K | {"description": "word " * 400}])
    with pytest.raises(ModelError, match="too long"):
        bound.invoke("word " * 200)
    assert prompts(server) == []
    bound.invoke("hi")
    assert 200 < prompts(server)[0]["max_tokens"] < 333


def test_titles_are_left_out_of_the_schemas(serve):
    server = serve(said("Fine."))
    parameters = {"title": "Arguments", "properties": {"title": {"title": "T", "type": "string"}}}
    start_model(server.url, print).bind_tools([SET_K | {"parameters": parameters}]).invoke("hi")
    sent = prompts(server)[0]["tools"][0]["function"]["parameters"]
    assert sent == {"type": "object", "properties": {"title": {"type": "string"}}}


@pytest.mark.parametrize(
    "words",
    [
        "the input length exceeds the context length",
        "request (5000 tokens) exceeds the available context size (4096 tokens)",
        "This model's maximum context length is 4096 tokens",
    ],
)
def test_a_server_that_counts_more_tokens_is_understood(serve, words):
    with pytest.raises(ModelError, match="too long"):
        start_model(serve(objects=lambda _: (400, words)).url, print).invoke("hi")


@pytest.mark.parametrize("status", [400, 500])
def test_gemma_gets_only_the_turns_that_its_template_takes(serve, status):
    def objects(body):
        roles = [turn["role"] for turn in body["messages"]]
        if "tools" in body:
            return status, '"auto" tool choice requires --enable-auto-tool-choice'
        if roles[0] == "system":
            return status, "System role not supported"
        if roles != ["user", "assistant"] * (len(roles) // 2) + ["user"]:
            return status, "Conversation roles must alternate user/assistant/user/assistant/..."
        return None

    server = serve(said(K_IS_9), said("Done."), said("a"), objects=objects)
    wrong = AIMessage("", tool_calls=[{"name": "set_k", "args": {"k": 0}, "id": "a"}])
    chat = [SystemMessage("Be brief."), HumanMessage("k"), HumanMessage("is 9"), wrong]
    chat += [ToolMessage("Too low.", tool_call_id="a"), HumanMessage("Well?")]
    model = start_model(server.url, print)
    assert model.bind_tools([SET_K]).invoke(chat).tool_calls[0]["args"] == {"k": 9}
    read = " ".join(turn["content"] for turn in prompts(server)[-1]["messages"])
    assert all(part in read for part in ("Set k.", "Be brief.", "is 9", '"k": 0', "Too low."))
    assert model.invoke(chat).text == "Done."
    assert len(prompts(server)) == 3
    assert start_model(server.url, print).choose(chat[:3], ["a", "b"]) == 0


def test_tools_that_a_template_left_out_are_described_in_the_text(serve):
    server = serve(ended(said("Sure!"), "stop", prompt_tokens=12), said(K_IS_9), said(K_IS_9))
    bound = start_model(server.url, print).bind_tools([SET_K])
    assert [bound.invoke("k=9").tool_calls[0]["args"] for _ in range(2)] == [{"k": 9}] * 2
    assert ["Set k." in str(body["messages"]) for body in prompts(server)] == [False, True, True]


def test_ollama_is_told_its_context_and_to_drop_nothing(ollama):
    whole = {"message": called({"k": 9}) | {"thinking": "Hm."}, "done_reason": "stop"}
    chosen = {"message": said('{"reply": "b"}'), "done_reason": "stop"}
    server = ollama(whole, whole | {"done_reason": "length"}, chosen)
    model = start_model(server.url, print)
    wrong = AIMessage("", tool_calls=[{"name": "set_k", "args": {"k": 0}, "id": "a"}])
    chat = [HumanMessage("k"), wrong, ToolMessage("Too low.", tool_call_id="a")]
    assert model.bind_tools([SET_K]).invoke(chat).tool_calls[0]["args"] == {"k": 9}
    path, _, body = server.seen[-1]
    assert (path, body["options"]["num_ctx"], model.context_tokens) == ("/api/chat", 8192, 8192)
    assert [body[key] for key in ("think", "truncate", "shift", "stream")] == [False] * 4
    assert body["messages"][1]["tool_calls"][0]["function"]["arguments"] == {"k": 0}
    with pytest.raises(ModelError, match="did not finish"):
        model.bind_tools([SET_K]).invoke(chat)
    assert model.choose(chat[:1], ["a", "b"]) == 1
    assert prompts(server)[-1]["format"]["properties"]["reply"]["enum"] == ["a", "b"]


@pytest.mark.parametrize(
    ("served", "message"),
    [
        ({"listed": tags("ours:latest", **REMOTE)}, "cloud model"),
        (
            {"name": "vllm/a:1", "owner": "vllm", "listed": tags("vllm/a:1", **REMOTE)},
            "cloud model",
        ),
        ({"name": "gpt-oss:120b-cloud"}, "cloud model"),
        ({"name": "glm:Cloud"}, "cloud model"),
        ({"listed": 404}, "does not confirm"),
        ({"listed": tags("another:latest")}, "does not confirm"),
        ({"name": "me/a:1", "owner": "me", "listed": 500}, "status 500"),
    ],
)
def test_a_model_that_may_run_in_a_cloud_gets_no_prompt(ollama, served, message):
    server = ollama(**served)
    with pytest.raises(InputError, match=message) as caught:
        start_model(server.url, print)
    assert language_of(caught.value.text.ar) == "ar"
    assert prompts(server) == []


def test_a_name_that_becomes_a_cloud_model_gets_no_more_prompts(ollama):
    server = ollama({"message": said("Hello."), "done_reason": "stop"}, name="cloud-expert:7b")
    model = start_model(server.url, print)
    assert model.invoke("hi").text == "Hello."
    server.pages["/api/tags"] = tags("cloud-expert:7b", **REMOTE)
    with pytest.raises(ModelError, match="cloud model"):
        model.invoke("hi")
    assert len(prompts(server)) == 1


def test_llama_cpp_is_not_taken_for_the_ollama_that_it_imitates(serve):
    server = serve(said("Hello."), pages={"/api/tags": tags("qwen2.5:7b", digest="")})
    start_model(server.url, print).invoke("hi")
    assert server.seen[-1][0] == "/v1/chat/completions"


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
