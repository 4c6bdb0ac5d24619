"""One system, put through the rubric and the messages."""

from collections.abc import Sequence
from functools import partial
from random import Random
from typing import Any

from tqdm import tqdm

from evals.agent import rubric
from evals.agent.cases import Case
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

    def cases(self, cases: Sequence[Case], secret: bool) -> Tried:
        """Of a `secret` case, no word is kept."""

        def tried(case: Case) -> Result:
            result = try_case(case, self._uploads.talk(case.table))
            return result | {"detail": ""} if secret else result

        return [
            (case, self._journal.result(case.model_dump(mode="json"), partial(tried, case)))
            for case in tqdm(cases, self._name, disable=None)
        ]


def sample(cases: Sequence[Case], size: int) -> list[Case]:
    """Seeded, with the languages in turn. A larger sample holds every smaller one."""
    shuffled = Random(0).sample(cases, len(cases))
    places = {
        case.id: place
        for language in ("en", "ar")
        for place, case in enumerate(case for case in shuffled if case.language == language)
    }
    return sorted(shuffled, key=lambda case: (places[case.id], case.language))[:size]
