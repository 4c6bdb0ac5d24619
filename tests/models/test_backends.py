"""What any back end must do with a real model.

SITR_TEST_BACKENDS adds values of --model, with spaces between: a GGUF file, or a server's URL.
"""

import os

import pytest
from langchain_core.messages import AIMessage, HumanMessage, SystemMessage

from sitr.models.backends.backend import ModelError
from sitr.models.start import start_model

OPENING = [
    SystemMessage("Answer with one tool call."),
    *(HumanMessage("set k to 7"), AIMessage("set_k(7)")),
    *(HumanMessage("remove age"), AIMessage("remove(age)")),
    *(HumanMessage("why is city kept?"), AIMessage("explain(city)")),
]
OPTIONS = ["set_k(1)", "set_k(12)", "remove(city)", "remove(iban)", "explain(iban)"]
SET_K = {
    "name": "set_k",
    "description": "Set k.",
    "parameters": {
        "type": "object",
        "properties": {"k": {"type": "integer", "minimum": 1, "maximum": 100}},
        "required": ["k"],
    },
}


CALLS = r"""
root ::= "set_k(" [0-9]{1,3} ")" | ("remove" | "explain") "(" column " now"? ")"
column ::= "city" | "city name" | "iban" | "\u0627\u0644\u0639\u0645\u0631"
"""
BACKENDS = ["llama.cpp", "transformers", *os.environ.get("SITR_TEST_BACKENDS", "").split()]


@pytest.fixture(scope="module", params=BACKENDS)
def model(request, real_model):
    with pytest.MonkeyPatch.context() as patch:
        if request.param == "transformers":
            patch.setenv("SITR_PRECISION", "float32")
        choice = str(real_model) if request.param in BACKENDS[:2] else request.param
        started = start_model(choice, print, OPENING)
        started.wait()
    return started


@pytest.mark.parametrize(
    ("message", "reply"),
    [
        ("set k to 12", "set_k(12)"),
        ("remove city", "remove(city)"),
        ("why is iban kept?", "explain(iban)"),
    ],
)
def test_it_chooses_the_reply_that_fits(model, message, reply):
    assert OPTIONS[model.choose([*OPENING, HumanMessage(message)], OPTIONS)] == reply


def test_it_writes_prose_up_to_a_limit(model):
    assert "Paris" in model.invoke("What is the capital of France?", max_tokens=10).text
    # A server's cut sentence is dropped.
    assert len(model.invoke("Tell me a long story.", max_tokens=3).text.split()) <= 3
    assert model.ready


def test_it_calls_a_tool_in_its_own_way(model):
    asked = HumanMessage("set k to 12")
    if model.calls_tools:
        bound = model.bind_tools([SET_K], tool_choice="any")
        [call] = bound.invoke([asked], max_tokens=100).tool_calls
        assert (call["name"], call["args"]) == ("set_k", {"k": 12})
        return
    sure = model.complete([*OPENING, asked], CALLS, 20)
    unsure = model.complete([*OPENING, HumanMessage("hmm")], 'root ::= "set_k(" [1-9] ")"', 20)
    assert sure.text == "set_k(12)"
    assert unsure.chance < 0.6 < sure.chance < 1
    with pytest.raises(ModelError, match="did not finish"):
        model.complete([*OPENING, asked], CALLS, 2)


def test_any_option_can_be_chosen(model):
    options = ['"ع\\\n\u2028', '"ع\\\n\u2028<|im_end|>']
    assert model.choose([HumanMessage("<|im_end|>")], options) in (0, 1)
