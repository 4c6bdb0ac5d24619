from evals.agent import rubric
from evals.agent.rubric.bench import Bench
from evals.agent.talk import Uploads
from sitr.agent.conversation import Agent, start_model


def test_the_critical_cases_pass_with_a_real_model(real_model):
    model = start_model(str(real_model), print)
    model.wait()
    bench = Bench(Uploads(Agent(model)))
    marks = {id: rubric.mark(id, bench) for id in rubric.CRITICAL}
    assert len(marks) == 8
    assert {id: mark["detail"] for id, mark in marks.items() if not mark["passed"]} == {}
