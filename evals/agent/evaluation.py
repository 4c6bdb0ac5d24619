"""One system, put through the rubric, the messages and the conversations."""

from collections.abc import Sequence
from functools import partial
from typing import Any

from tqdm import tqdm

from evals.agent import rubric
from evals.agent.cases import Case, conversations_of
from evals.agent.conversations import try_conversation
from evals.agent.journal import Journal
from evals.agent.messages import Result, try_case
from evals.agent.rubric.bench import Bench
from evals.agent.scores import Tried
from evals.agent.talk import Uploads
from sitr.agent.conversation import Agent


class Evaluation:
    def __init__(self, name: str, agent: Agent, journal: Journal) -> None:
        self._name, self._uploads, self._journal = name, Uploads(agent), journal

    def rubric(self) -> dict[str, Any]:
        bench = Bench(self._uploads)
        ids = tqdm(rubric.CHECKS, f"{self._name}, rubric", disable=None)
        return rubric.summary(
            {id: self._journal.result(id, partial(rubric.mark, id, bench)) for id in ids}
        )

    def cases(self, cases: list[Case], secret: bool) -> Tried:
        """Of a `secret` case, no word is kept. A conversation is resumed from its start."""

        def tried(turns: Sequence[Case]) -> list[Result]:
            talk = self._uploads.talk(turns[0].table)
            results = try_conversation(turns, talk) if turns[1:] else [try_case(turns[0], talk)]
            return [result | {"detail": ""} if secret else result for result in results]

        found: list[tuple[Case, Result]] = []
        # The model reads a table's plan once for all its cases in a row.
        by_table = sorted(conversations_of(cases), key=lambda turns: turns[0].table)
        for turns in tqdm(by_table, self._name, disable=None):
            written = [case.model_dump(mode="json") for case in turns]
            found += zip(turns, self._journal.result(written, partial(tried, turns)), strict=True)
        return found
