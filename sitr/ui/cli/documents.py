"""`sitr brief` and `sitr score`. They store nothing."""

import secrets
import sys
from contextlib import AbstractContextManager
from pathlib import Path
from typing import TYPE_CHECKING, Any

from sitr.documents import wording
from sitr.documents.briefing.brief import make_brief
from sitr.documents.briefing.writing import Method
from sitr.documents.loading import load_document
from sitr.documents.reading import read_contents
from sitr.documents.scoring.claims import Claim
from sitr.documents.scoring.points import Points, points
from sitr.documents.scoring.score import score_summary
from sitr.keys import Key
from sitr.language import Language, Text, language_of
from sitr.plan.file import json_text
from sitr.progress import Watcher, watched_by
from sitr.ui.cli.terminal import show, tell

if TYPE_CHECKING:
    from sitr.models.chat import ChatModel

# Two cores take about 40 minutes to map-refine 10,000 tokens with the default model.
_CPU_MINUTES_A_WORD = 40 / 7500
_ASK_FOR_FEEDBACK = "For a model's written feedback, name one with --model."


def brief(
    path: Path,
    model_choice: str | None,
    method_name: str | None,
    window: int | None,
    dense: bool,
    as_json: bool,
) -> None:
    method = Method(method_name) if method_name else None
    with _progress():
        document = load_document(path, _passing_key())
        must_write = dense or method not in (None, Method.EXTRACT)
        model = None if method is Method.EXTRACT else _model(model_choice, must_write)
        if must_write and model and not model.capable:
            minutes = max(1, round(_CPU_MINUTES_A_WORD * len(document.text.split())))
            tell(f"On a CPU this may take {minutes} min; --method extract takes seconds.")
        made = make_brief(document, model, method, window=window, dense=dense)
    if as_json:
        fields = _fields(points(document.text, made.summary), made.claims, made.notices)
        dropped = [claim.to_dict() for claim in made.dropped]
        how = {"method": made.method.value, "dropped": dropped}
        sys.stdout.write(json_text({"summary": made.summary, **fields, **how}))
        return
    language = document.language
    for claim in made.claims:
        show(f"- {claim.text} ({wording.where(claim.passage).say(language)})")
    for notice in made.notices:
        show(f"\n{notice.say(language)}")


def score(source: Path, summary: Path, model_choice: str | None, as_json: bool) -> None:
    key = _passing_key()
    with _progress():
        paragraphs = [each.text for each in read_contents(summary, summary.name).paragraphs]
        document, language = load_document(source, key), language_of(" ".join(paragraphs))
        scored = score_summary(document, paragraphs, key, _model(model_choice), language)
    if as_json:
        fields = _fields(scored.points, scored.claims, scored.notices)
        sys.stdout.write(json_text(fields | {"feedback": scored.feedback}))
        return
    show(wording.tally(scored.claims).say(language))
    for claim in wording.worst_first(scored.claims):
        show(_verdict(claim, language))
    total = wording.POINTS.fill(total=scored.points.total, **scored.points._asdict())
    show("\n" + "\n".join(t.say(language) for t in (*scored.notices, total, wording.NOT_TRUTH)))
    if scored.feedback:
        show(f"\n{wording.FEEDBACK.say(language)}\n{scored.feedback}")
    elif model_choice is None:
        tell(_ASK_FOR_FEEDBACK)


def _verdict(claim: Claim, language: Language) -> str:
    verdict = ": ".join(
        t.say(language) for t in (wording.VERDICTS[claim.verdict], claim.fault) if t
    )
    where = wording.where(claim.passage).say(language)
    return f"\n[{verdict}] {claim.text}\n    {where}: {claim.passage.text}"


def _fields(scored: Points, claims: tuple[Claim, ...], notices: tuple[Text, ...]) -> dict[str, Any]:
    return {
        "claims": [claim.to_dict() for claim in claims],
        "total": scored.total,
        **scored._asdict(),
        "notices": [notice.en for notice in notices],
    }


def _passing_key() -> Key:
    return Key(secrets.token_bytes(32))


def _model(choice: str | None, needed: bool = False) -> "ChatModel | None":
    """Unasked, the default model is fetched only where a GPU makes it worth waiting for."""
    from sitr.models import hardware

    if choice is None and not (needed or hardware.uses_gpu()):
        return None
    from sitr.models.start import start_model

    return start_model(choice, tell)


def _progress() -> AbstractContextManager[None]:
    told: set[Text] = set()

    def on_stage(stage: Text, done: float | None) -> None:
        if stage not in told:
            told.add(stage)
            tell(f"{stage.en}…")

    return watched_by(Watcher(on_stage))
