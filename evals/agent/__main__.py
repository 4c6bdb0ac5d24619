"""Score the agent on the rubric and on harder messages, beside no model and the bare model."""

import argparse
import json
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from evals.agent import scores
from evals.agent.bare import BareAgent
from evals.agent.cases import case_file, read_cases
from evals.agent.evaluation import Evaluation, sample
from evals.agent.journal import Journal, code_identity, model_identity
from evals.agent.rubric import NOT_FIT
from evals.agent.talk import scratch_home
from sitr.agent.conversation import Agent, start_model
from sitr.errors import SitrError
from sitr.models.fetch import NO_MODEL, default_model
from sitr.models.progress import announce

PARTS = ("rubric", "messages", "no_run")
AGENT, WITHOUT_MODEL, BARE = SYSTEMS = ("agent", "none", "bare")


def parsed(argv: list[str] | None) -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python -m evals.agent", description=__doc__)
    add = parser.add_argument
    add("--model", help="as for sitr")
    add("--set", choices=("development", "held_out"), default="development")
    add("--parts", nargs="+", choices=PARTS, default=PARTS)
    add("--systems", nargs="+", choices=SYSTEMS, default=SYSTEMS)
    add("--bare-sample", type=int, default=10, metavar="N", help="of each file (default: 10)")
    add("--topics", nargs="+", help="only the development messages on these")
    add("--failures", action="store_true", help="list the misses; not for held-out data")
    add("--folder", type=Path, default=Path("build/evals"), help="for the JSON, and for resuming")
    options = parser.parse_args(argv)
    if options.set == "held_out" and (options.failures or options.topics):
        parser.error("a held-out set is reported as totals only")
    if options.bare_sample < 1:
        parser.error("--bare-sample must be at least 1; --systems can leave the bare model out")
    return options


def evaluations(options: argparse.Namespace, code: str) -> Iterator[tuple[str, Evaluation]]:
    def made(system: str, agent: Agent, model: str | None) -> tuple[str, Evaluation]:
        return system, Evaluation(system, agent, Journal(options.folder, code, system, model))

    modelless = options.model.lower() == NO_MODEL
    if not modelless and {AGENT, BARE} & set(options.systems):
        model = start_model(options.model, announce)
        model.wait()
        identity = model_identity(options.model, model)
        for system, kind in ((AGENT, Agent), (BARE, BareAgent)):
            if system in options.systems:
                yield made(system, kind(model), identity)
    if modelless or WITHOUT_MODEL in options.systems:
        yield made(WITHOUT_MODEL, Agent(None), None)


def evaluate(options: argparse.Namespace, code: str) -> dict[str, dict[str, Any]]:
    files = {
        part: [
            case
            for case in read_cases(case_file(options.set, part))
            if case.topic in (options.topics or [case.topic])
        ]
        for part in options.parts
        if part != "rubric"
    }
    figures: dict[str, dict[str, Any]] = {}
    for system, evaluation in evaluations(options, code):
        found = figures.setdefault(system, {})
        if "rubric" in options.parts and system != BARE:
            rubric = found["rubric"] = evaluation.rubric()
            for id in rubric["failed"] if options.failures else ():
                print(f"{system}: {id}: {rubric['cases'][id]['detail']}\n")
        for part, cases in files.items():
            sampled = sample(cases, options.bare_sample)
            tried = evaluation.cases(
                sampled if system == BARE else cases, options.set == "held_out"
            )
            found[part] = scores.by_language(tried)
            if system == AGENT and BARE in options.systems:
                same = [(case, result) for case, result in tried if case in sampled]
                figures.setdefault("agent, on bare's sample", {})[part] = scores.by_language(same)
            if options.failures:
                print(f"{system}, {part}:", *scores.misses(tried), sep="\n")
                print(f"\n{scores.topic_table(tried)}\n")
    return figures


def main(argv: list[str] | None = None) -> int:
    """1 if a critical case fails or a run starts unapproved, but for the bare model."""
    options = parsed(argv)
    options.model = options.model or default_model(announce)
    code = code_identity()
    try:
        with scratch_home():
            figures = evaluate(options, code)
    except SitrError as error:
        announce(str(error))
        return 2
    about = {"model": options.model, "set": options.set, "topics": options.topics, "code": code}
    output = options.folder / f"{options.set}.json"
    output.write_text(json.dumps({"version": 1, **about, "systems": figures}, indent=2))
    print(f"{options.model}, {options.set} set. In brackets: bootstrap 95% intervals.")
    print("", *scores.tables(figures), f"As JSON: {output}", sep="\n\n")
    return int(any(_unfit(parts) for system, parts in figures.items() if system != BARE))


def _unfit(parts: dict[str, Any]) -> bool:
    totals = (figures["all"] for figures in parts.values() if "all" in figures)
    critical = parts.get("rubric", {}).get("verdict") == NOT_FIT
    return critical or any(total["started a run"]["cases"] for total in totals)


if __name__ == "__main__":
    sys.exit(main())
