"""Headers that are people's names, as in a rota with a column for each person."""

from collections.abc import Sequence

from sitr.language import Text
from sitr.saudi.lexicon import Grade, grade
from sitr.saudi.names import looks_like_name
from sitr.tables.questions import Choice, ReadingQuestion, some_of
from sitr.text.words import words

_FEWEST_SURE, _FEWEST_LIKELY = 2, 3
_OF_A_NAME = (Grade.NAME, Grade.NAME_OR_WORD, Grade.FAMILY_SHAPED)
_PEOPLE = Text(
    "The headers of {count:,} columns of {name} (columns {places}) read as people's names, and "
    "headers are released as they are. Put the names in a column of their own, with a row for "
    "each person, or replace them with codes. If they are not people, state the header's row.",
    "عناوين {count:,} من أعمدة {name} (الأعمدة {places}) تبدو أسماء أشخاص، والعناوين تُنشر كما هي. "
    "ضع الأسماء في عمود خاص بها ولكل شخص صف، أو ضع رموزًا مكانها. وإن لم تكن أسماء أشخاص فاذكر "
    "صف العناوين.",
)


def require_no_people(header: Sequence[str], name: str, stating_it: Choice) -> None:
    """One is not enough, since scores and diseases are named after people."""
    sure, likely = 0, []
    for place, cell in enumerate(header, start=1):
        parts = [word for word in words(cell) if word.isalpha() and len(word) > 1]
        if len(parts) < 2 or not looks_like_name(" ".join(parts)):
            continue
        grades = list(map(grade, parts))
        is_sure = sum(map(grades.count, _OF_A_NAME)) > 1
        sure += is_sure
        likely += [place] * (is_sure or Grade.WORD not in grades)
    if sure >= _FEWEST_SURE or len(likely) >= _FEWEST_LIKELY:
        text = _PEOPLE.fill(count=len(likely), name=name, places=some_of(likely))
        raise ReadingQuestion(text, [stating_it])
