"""The time of a turn of the agent, and the peak memory of a whole conversation."""

import argparse
import json
import resource
import sys
import time
from collections.abc import Sequence
from pathlib import Path
from random import Random
from statistics import mean, median
from typing import Any, NamedTuple

import psutil

from evals.agent.cases import Case, case_file, read_cases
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
    """llama.cpp runs in a child process, whose memory does not fall once it has loaded."""
    unit = 1 if sys.platform == "darwin" else 1024
    children = sum(child.memory_info().rss for child in psutil.Process().children(recursive=True))
    return float(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit + children) / 2**30


def converse(agent: Agent) -> None:
    talk = Uploads(agent).talk("healthcare.csv")
    for message in CONVERSATION:
        talk.say(message)
    if not talk.approve().released:
        raise SitrError(f"The conversation wrote no file: {talk.last.reply}")


def sample(cases: Sequence[Case], size: int) -> list[Case]:
    """Seeded, with the languages in turn. A larger sample holds every smaller one."""
    shuffled = Random(0).sample(cases, len(cases))
    places = {
        case.id: place
        for language in ("en", "ar")
        for place, case in enumerate(case for case in shuffled if case.language == language)
    }
    return sorted(shuffled, key=lambda case: (places[case.id], case.language))[:size]


def time_turns(agent: Agent, cases: Sequence[Case]) -> list[Timed]:
    uploads, times = Uploads(agent), []
    for case in sorted(cases, key=lambda case: case.table):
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


def measure(name: str, turns: int) -> dict[str, Any]:
    model = start_model(name, announce)
    if model is None:
        raise SitrError("The benchmark needs a model. Give one with --model.")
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
    timed = time_turns(agent, sample(alone, turns))
    rows = {"Agent": timed, "Agent, when the model ran": [each for each in timed if each.model_ran]}
    figures = {name: summary(times) for name, times in rows.items() if times}
    return {"model": name, "seconds": figures, "peak_gibibytes": peak}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", help="as for sitr")
    parser.add_argument("--turns", type=int, default=40, help="of the agent (default: 40)")
    parser.add_argument("--json", type=Path, help="also write the figures here")
    options = parser.parse_args()
    try:
        with scratch_home():
            name = options.model or default_model(announce)
            figures = measure(name, options.turns)
    except SitrError as error:
        sys.exit(str(error))
    print(f"| {name} | Turns | Mean | Median | Slowest |")
    print("|---|--:|--:|--:|--:|")
    for label, row in figures["seconds"].items():
        seconds = " | ".join(f"{row[name]:.2f} s" for name in ("mean", "median", "slowest"))
        print(f"| {label} | {row['turns']} | {seconds} |")
    print(f"\nA whole conversation peaked at {figures['peak_gibibytes']:.2f} GiB.")
    if options.json:
        options.json.write_text(json.dumps(figures, indent=2))


if __name__ == "__main__":
    main()
