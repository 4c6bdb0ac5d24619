"""A failure here names cases by their ids, so that no held-out message is shown."""

import pytest

from evals.agent.cases import Figure, case_file, conversations_of, read_cases
from evals.agent.tables import frame_of


@pytest.mark.parametrize(("name", "least"), [("development", 100)])
def test_the_conversations_are_sound(name, least):
    cases = read_cases(case_file(name, "conversations"))
    for language in ("en", "ar"):
        count = sum(case.language == language for case in cases)
        assert count >= least
    for turns in conversations_of(cases):
        ids = [case.id for case in turns]
        assert ids == [f"{turns[0].conversation}.{n + 1}" for n in range(len(ids))]
        assert 4 <= len(ids) <= 8
        faulty = [case.id for n, case in enumerate(turns, 1) if not _sound(case, n, turns[0].table)]
        assert faulty == []


def _sound(case, number, table):
    facts = (*case.withholds, *(fact for group in case.says for fact in group))
    figures = [f.in_table(table) for f in facts if isinstance(f, Figure) and f.of != "loss"]
    shares = [frame_of(table).eval(query).mean() for query in filter(None, case.rows.values())]
    return (
        case.table == table
        and not (case.before or case.after_run)
        and (case.back_to or 0) < number
        and all(figure > 0 for figure in figures)
        and all(0 < share < 1 for share in shares)
    )
