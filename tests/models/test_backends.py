"""What any back end must do with a real model.

SITR_TEST_BACKENDS adds values of --model, with spaces between: a GGUF file, or a server's URL.
"""

import os

import pytest
from langchain_core.messages import AIMessage, HumanMessage, SystemMessage, ToolMessage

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


@pytest.fixture(scope="module", params=["", *os.environ.get("SITR_TEST_BACKENDS", "").split()])
def model(request, real_model):
    return start_model(request.param or str(real_model), print, OPENING)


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


def test_it_calls_a_tool_again_after_an_error(model):
    bound, asked = model.bind_tools([SET_K], tool_choice="any"), HumanMessage("set k to 12")
    first = bound.invoke([asked], max_tokens=100)
    assert (first.tool_calls[0]["name"], first.tool_calls[0]["args"]) == ("set_k", {"k": 12})
    errors = [ToolMessage("Busy. Try again.", tool_call_id=c["id"]) for c in first.tool_calls]
    assert bound.invoke([asked, first, *errors], max_tokens=100).tool_calls[0]["name"] == "set_k"
