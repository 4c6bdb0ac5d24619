import json
import math
import shutil
from pathlib import Path

import httpx
import psutil
import pytest
from langchain_core.messages import AIMessage, HumanMessage, SystemMessage

from sitr.models.architectures import convertible
from sitr.models.backends.backend import ModelError
from sitr.models.backends.grammar import chance
from sitr.models.backends.llama_socket import LlamaSocket
from sitr.models.start import start_model

OPENING = [SystemMessage("Answer in a word. " * 30), HumanMessage("Hello"), AIMessage("yes")]
YES = 'root ::= "yes"'


@pytest.fixture
def read(monkeypatch):
    """How many tokens llama.cpp says that it read for each prompt."""
    counts, stream = [], LlamaSocket.stream

    def counting(*arguments):
        for event in stream(*arguments):
            if event["stop"]:
                counts.append(event["timings"]["prompt_n"])
            yield event

    monkeypatch.setattr(LlamaSocket, "stream", counting)
    return counts


def started(folder, opening=OPENING):
    model = start_model(str(folder), print, opening)
    model.wait()
    return model


@pytest.fixture(scope="module")
def model(real_model):
    return started(real_model, ())


def child_of(model):
    return psutil.Process(model._backend()._llama._child.pid)


def test_the_opening_is_read_once_and_saved_without_the_users_text(tiny_model, model_cache, read):
    cold, asked = started(tiny_model), [*OPENING, HumanMessage("Is 1012345678 there?")]
    assert read.pop() > 150
    saved = {file: file.read_bytes() for file in model_cache.glob("*.opening")}
    assert len(saved) == 1
    answer = cold.invoke(asked, max_tokens=5).text
    warm = started(tiny_model)
    warm.invoke("Another prompt", max_tokens=1)
    assert warm.invoke(asked, max_tokens=5).text == answer
    assert len(read) == 3 and max(read) < 25
    assert {file: file.read_bytes() for file in model_cache.glob("*.opening")} == saved

    # After a crash it starts again from what was saved.
    (child := child_of(warm)).kill()
    child.wait()
    assert warm.invoke(asked, max_tokens=5).text == answer and read[-1] < 25

    [file] = saved
    file.write_bytes(saved[file][:-100])
    started(tiny_model)
    started(tiny_model, [*OPENING[:-1], AIMessage("no")])
    assert len(read) == 6 and min(read[-2:]) > 150


def test_a_turn_reads_only_its_own_message(model, read):
    talk = [HumanMessage("one " * 20), AIMessage("yes")]
    model.read_ahead(talk)
    while not read:
        model.count_tokens("")
    model.complete([*talk, HumanMessage("two")], YES, 5)
    assert read[0] > 20 and read[1] < 10
    with pytest.raises(ModelError, match="too long"):
        model.complete([*talk, HumanMessage("word " * 9000)], YES, 5)


def test_it_opens_no_port_and_its_socket_is_private(model):
    child = child_of(model)
    assert child.net_connections("inet") == []
    [address] = {each.laddr for each in child.net_connections("unix")}
    assert Path(address).parent.stat().st_mode & 0o077 == 0
    with httpx.Client(transport=httpx.HTTPTransport(uds=address), trust_env=False) as keyless:
        assert keyless.post("http://localhost/completion", json={"prompt": "a"}).status_code == 401
        assert keyless.get("http://localhost/").is_error


def test_llama_cpp_cuts_text_into_the_publishers_tokens(model, real_model):
    from tokenizers import Tokenizer

    text = "<|im_start|>user\nاحذف رقم الهوية 1012345678, it's  k=20 😀<|im_end|>\n"
    theirs = Tokenizer.from_file(str(real_model / "tokenizer.json")).encode(text).ids
    assert model._backend()._tokenize(text) == theirs


def test_it_applies_another_template_quietly_and_leaves_nothing(tiny_model, tmp_path, capfd):
    folder = shutil.copytree(tiny_model, tmp_path / "other")
    template = "{% for m in messages %}[{{ m.role }}] {{ m.content }}<|im_end|>{% endfor %}[reply]"
    settings = json.loads((folder / "tokenizer_config.json").read_text())
    (folder / "tokenizer_config.json").write_text(
        json.dumps(settings | {"chat_template": template})
    )
    other = started(folder, ())
    backend, child = other._backend(), child_of(other)
    prompt = backend._prompt([{"role": "user", "content": "a<|im_end|>b"}])
    assert prompt == backend._tokenize("[user] a b<|im_end|>[reply]")
    [address] = {each.laddr for each in child.net_connections("unix")}
    # As the system does when Sitr is killed.
    backend._llama._child.stdin.close()
    child.wait(30)
    assert not Path(address).parent.exists() and capfd.readouterr().err == ""


@pytest.mark.parametrize(
    "change",
    [{"model_type": "qwen2"}, {"attention_bias": True}, {"rope_scaling": {"rope_type": "llama3"}}],
)
def test_what_the_converter_would_spoil_is_left_to_transformers(tiny_model, tmp_path, change):
    folder = shutil.copytree(tiny_model, tmp_path / "other")
    assert convertible(folder)
    config = json.loads((folder / "config.json").read_text())
    (folder / "config.json").write_text(json.dumps(config | change))
    assert not convertible(folder)


def step(written, others, own=1e-4):
    def token(text, share):
        return {"bytes": list(text.encode()), "logprob": math.log(share)}

    return token(written, own) | {"top_logprobs": [token(*each) for each in others.items()]}


@pytest.mark.parametrize(
    ("steps", "expected"),
    [
        ([step("age", {"no": 0.6, "age": 0.2, "a": 0.1, "عمر": 0.1}), step(" x", {" x": 1})], 0.75),
        ([step("age", {"age": 1}), step(" x", {" x": 0.3, " band": 0.1, "": 0.6})], 0.75),
        ([step("عمر", {"no": 1}), step(" x", {"no": 1})], 1e-4),
    ],
)
def test_the_chance_counts_only_rivals_that_the_grammar_allows(steps, expected):
    grammar = 'root ::= column " x"\ncolumn ::= "age" | "age band" | "\\u0639\\u0645\\u0631"'
    assert chance(grammar, [*steps, step("", {"no": 1})]) == pytest.approx(expected)
