"""A turn of the agent against the same model, given the tool schemas and left to write freely."""

import argparse
import json
import resource
import sys
import time
from collections.abc import Sequence
from pathlib import Path
from statistics import mean, median
from typing import Any, NamedTuple

from evals.agent.bare import BareAgent
from evals.agent.cases import Case, case_file, read_cases
from evals.agent.evaluation import sample
from evals.agent.talk import Uploads, scratch_home
from sitr.agent.conversation import Agent, start_model
from sitr.errors import SitrError
from sitr.models.fetch import default_model
from sitr.models.progress import announce

# It reaches every tool and free text, so that whatever is loaded on demand gets loaded.
CONVERSATION = (
    "this is for a university study on readmissions",
    "why is diagnosis kept?",
    "hmm, the policy thing bothers me a bit",
    "ما حكم نقل البيانات الصحية خارج المملكة؟",
    "what would k=10 cost?",
    "احذف المدينة",
    "undo that",
    "set k to 6",
)


class Timed(NamedTuple):
    seconds: float
    model_ran: bool


def peak_gibibytes() -> float:
    unit = 1 if sys.platform == "darwin" else 1024
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit / 2**30


def converse(agent: Agent) -> None:
    talk = Uploads(agent).talk("healthcare.csv")
    for message in CONVERSATION:
        talk.say(message)
    if not talk.approve().released:
        raise SitrError(f"The conversation wrote no file: {talk.last.reply}")


def time_turns(agent: Agent, cases: Sequence[Case]) -> list[Timed]:
    uploads, times = Uploads(agent), []
    for case in cases:
        talk = uploads.talk(case.table)
        started = time.perf_counter()
        turn = talk.say(case.message)
        times.append(Timed(time.perf_counter() - started, turn.model_ran))
        announce(f"{case.id}: {times[-1].seconds:.2f} s")
    return times


def summary(times: Sequence[Timed]) -> dict[str, float]:
    seconds = [each.seconds for each in times]
    return {
        "turns": len(times),
        "mean": mean(seconds),
        "median": median(seconds),
        "slowest": max(seconds),
    }


def measure(name: str, turns: int, bare_turns: int) -> dict[str, Any]:
    model = start_model(name, announce)
    if model is None:
        raise SitrError("The comparison needs a model. Give one with --model.")
    agent = Agent(model)
    # As in the product, the table is read while the model is still loading.
    converse(agent)
    model.wait()
    peak = peak_gibibytes()
    announce(f"The conversation peaked at {peak:.2f} GiB. Timing turns.")
    alone = [
        case
        for case in read_cases(case_file("development", "messages"))
        if not (case.before or case.after_run or case.run)
    ]
    cases = sample(alone, max(turns, bare_turns))
    ours, bare = time_turns(agent, cases), time_turns(BareAgent(model), cases[:bare_turns])
    rows = {
        "Agent": ours,
        "Agent, when the model ran": [each for each in ours if each.model_ran],
        "Agent, on the bare model's messages": ours[:bare_turns],
        "Bare model": bare,
    }
    figures = {name: summary(times) for name, times in rows.items() if times}
    return {"model": name, "seconds": figures, "peak_gibibytes": peak}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", help="as for sitr")
    parser.add_argument("--turns", type=int, default=40, help="of the agent (default: 40)")
    parser.add_argument("--bare-turns", type=int, default=6, help="the first of those (default: 6)")
    parser.add_argument("--json", type=Path, help="also write the figures here")
    options = parser.parse_args()
    if options.bare_turns < 1:
        parser.error("--bare-turns must be at least 1")
    try:
        with scratch_home():
            name = options.model or default_model(announce)
            figures = measure(name, options.turns, options.bare_turns)
    except SitrError as error:
        sys.exit(str(error))
    bare = figures["seconds"]["Bare model"]["mean"]
    print(f"| {name} | Turns | Mean | Median | Slowest | Bare mean ÷ mean |")
    print("|---|--:|--:|--:|--:|--:|")
    for label, row in figures["seconds"].items():
        seconds = " | ".join(f"{row[name]:.2f} s" for name in ("mean", "median", "slowest"))
        print(f"| {label} | {row['turns']} | {seconds} | {bare / row['mean']:.1f} |")
    print(f"\nA whole conversation peaked at {figures['peak_gibibytes']:.2f} GiB.")
    if options.json:
        options.json.write_text(json.dumps(figures, indent=2))


if __name__ == "__main__":
    main()
