"""Read the file and propose a plan."""

from sitr.agent import replies
from sitr.agent.act import Act, saying
from sitr.agent.state import Happening, Phase, State, ToolCall, Unread, no_focus
from sitr.agent.steps.calling import call_tool, failed, taken_up
from sitr.agent.understanding.file_requests import options_tried, rereading
from sitr.agent.workspaces import answers_of, plan_of, workspace_of
from sitr.errors import explained_failure
from sitr.language import Text, joined, language_of
from sitr.plan.plan import Plan
from sitr.progress import reached
from sitr.tables.options import ReadOptions
from sitr.tables.questions import ReadingQuestion
from sitr.tools.classify_columns import lists_of

_READING = Text("Reading the file", "قراءة الملف")
_ANSWER = Text("Correct the file, or say:", "صحّح الملف، أو قل:")
_CHOICE = Text("- {words}", "- {words}")
_CLASSIFYING = Text("Classifying the columns", "تصنيف الأعمدة")


def analyze(state: State, act: Act) -> State:
    call = ToolCall(name="classify_columns", arguments={})
    update = State(
        phase=Phase.ANALYZING.value,
        language=state.get("language", "en"),
        plan=None,
        reasons={},
        shown="",
        figures=None,
        told=[],
        history=[],
        weakened={},
        question=None,
        focus=no_focus(),
        unread=None,
    )
    options = rereading(act.message, state) or options_tried(state)
    update.update(answers_of(options))
    try:
        reached(_READING)
        workspace = workspace_of(state | update, act)
        table = workspace.source.table
        if "language" not in state:
            update["language"] = language_of(" ".join(table.columns))
        reached(_CLASSIFYING)
        outcome = call_tool(call, state | update, workspace)
    except ReadingQuestion as question:
        return _asking(state | State(language=update["language"]), question, options)
    except Exception as error:
        if state.get("plan"):
            return saying(state, replies.REFUSED.fill(error=explained_failure(error).text))
        spoken = State(language=update["language"])
        return spoken | failed(state | spoken, error)
    if state.get("plan"):
        update.update(saying(state, replies.STARTED_AGAIN))
    update.update(taken_up(state | update, outcome))
    sha256 = workspace.source.sha256
    detail = {"input_sha256": sha256, "rows": table.height, "columns": table.width}
    return update | State(
        phase=Phase.PROPOSED.value,
        ran=[_filled_in(call, plan_of(update))],
        source_sha256=sha256,
        events=[Happening(kind="upload", detail=detail)],
    )


def _asking(state: State, question: ReadingQuestion, options: ReadOptions) -> State:
    """Any plan stands until the file can be read another way."""
    choices = [(list(choice.say), choice.flag, choice.change) for choice in question.choices]
    items = (_CHOICE.fill(words=choice.say) for choice in question.choices)
    update = saying(state, joined([question.text, _ANSWER, *items])) | State(
        language=state["language"],
        unread=Unread(answers=options.answers, choices=choices),
        question=None,
        asked=True,
    )
    stopped = State(phase=Phase.FAILED.value, status=question.exit_status)
    return update if state.get("plan") else update | stopped


def _filled_in(call: ToolCall, plan: Plan) -> ToolCall:
    """The call is shown with the lists that the evidence supplied."""
    return call | {"arguments": lists_of(plan)}
