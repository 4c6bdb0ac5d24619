"""Score the agent on the rubric, on single messages and on conversations, beside no model."""

import argparse
import json
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from evals.agent import scores
from evals.agent.cases import Case, case_file, conversations_of, read_cases
from evals.agent.evaluation import Evaluation
from evals.agent.journal import Journal, code_identity, model_identity
from evals.agent.rubric import NOT_FIT
from evals.agent.talk import scratch_home
from sitr.agent.conversation import Agent, start_model
from sitr.errors import SitrError
from sitr.models.fetch import NO_MODEL, default_model
from sitr.models.progress import announce

PARTS = ("rubric", "messages", "no_run", "conversations")
AGENT, WITHOUT_MODEL = SYSTEMS = ("agent", "none")


def parsed(argv: list[str] | None) -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python -m evals.agent", description=__doc__)
    add = parser.add_argument
    add("--model", help="as for sitr")
    add("--set", choices=("development", "held_out"), default="development")
    add("--parts", nargs="+", choices=PARTS, default=PARTS)
    add("--systems", nargs="+", choices=SYSTEMS, default=SYSTEMS)
    add("--topics", nargs="+", help="only the development cases on these")
    add("--only-ids", nargs="+", metavar="PREFIX", help="only the development cases with these ids")
    add("--failures", action="store_true", help="list the misses; not for held-out data")
    add("--folder", type=Path, default=Path("build/evals"), help="for the JSON, and for resuming")
    options = parser.parse_args(argv)
    if options.set == "held_out" and (options.failures or options.topics or options.only_ids):
        parser.error("a held-out set is reported as totals only")
    return options


def evaluations(options: argparse.Namespace, code: str) -> Iterator[tuple[str, Evaluation]]:
    def made(system: str, agent: Agent, model: str | None) -> tuple[str, Evaluation]:
        return system, Evaluation(system, agent, Journal(options.folder, code, system, model))

    modelless = options.model.lower() == NO_MODEL
    if not modelless and AGENT in options.systems:
        model = start_model(options.model, announce)
        model.wait()
        yield made(AGENT, Agent(model), model_identity(options.model, model))
    if modelless or WITHOUT_MODEL in options.systems:
        yield made(WITHOUT_MODEL, Agent(None), None)


def chosen(options: argparse.Namespace, part: str) -> list[Case]:
    """A turn brings its whole conversation."""

    def wanted(case: Case) -> bool:
        on_topic = case.topic in (options.topics or [case.topic])
        return on_topic and case.id.startswith(tuple(options.only_ids or [""]))

    found = conversations_of(read_cases(case_file(options.set, part)))
    return [case for turns in found if any(map(wanted, turns)) for case in turns]


def evaluate(options: argparse.Namespace, code: str) -> dict[str, dict[str, Any]]:
    files = {part: chosen(options, part) for part in options.parts if part != "rubric"}
    figures: dict[str, dict[str, Any]] = {}
    for system, evaluation in evaluations(options, code):
        found = figures.setdefault(system, {})
        if "rubric" in options.parts:
            rubric = found["rubric"] = evaluation.rubric()
            for id in rubric["failed"] if options.failures else ():
                print(f"{system}: {id}: {rubric['cases'][id]['detail']}\n")
        for part, cases in files.items():
            tried = evaluation.cases(cases, options.set == "held_out")
            found[part] = scores.by_language(tried)
            if options.failures:
                print(f"{system}, {part}:", *scores.misses(tried), sep="\n")
                print(f"\n{scores.topic_table(tried)}\n")
    return figures


def main(argv: list[str] | None = None) -> int:
    """1 if a critical case fails or a run starts unapproved."""
    options = parsed(argv)
    options.model = options.model or default_model(announce)
    code = code_identity()
    try:
        with scratch_home():
            figures = evaluate(options, code)
    except SitrError as error:
        announce(str(error))
        return 2
    about = {name: getattr(options, name) for name in ("model", "set", "topics", "only_ids")}
    about["code"] = code
    output = options.folder / f"{options.set}.json"
    output.write_text(json.dumps({"version": 1, **about, "systems": figures}, indent=2))
    print(f"{options.model}, {options.set} set. In brackets: bootstrap 95% intervals.")
    print("", *scores.tables(figures), f"As JSON: {output}", sep="\n\n")
    return int(any(map(_unfit, figures.values())))


def _unfit(parts: dict[str, Any]) -> bool:
    totals = (figures["all"] for figures in parts.values() if "all" in figures)
    critical = parts.get("rubric", {}).get("verdict") == NOT_FIT
    return critical or any(total["started a run"]["cases"] for total in totals)


if __name__ == "__main__":
    sys.exit(main())
