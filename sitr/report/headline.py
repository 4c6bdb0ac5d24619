"""The worst attack in plain words: who would need to know what, and how many they would find."""

from collections.abc import Sequence

from sitr.assessment.attacks import Attack, worst
from sitr.language import Text, joined, listed
from sitr.report.typography import clipped, percent

KNOWLEDGE = {
    "traits": Text("a person's traits", "صفات الشخص"),
    "one_row": Text("one of a person's rows", "صفًا واحدًا من صفوف الشخص"),
    "two_rows": Text("two of a person's rows", "صفين من صفوف الشخص"),
    "earlier_releases": Text(
        "a person's traits and holds the earlier releases", "صفات الشخص ولديه الإصدارات السابقة"
    ),
}
_MOST_NAMED = 6
_LONGEST_NAME = 30
_FOUND = Text(
    "Someone who knows {what} ({names}) could single out {share} of the people in the release.",
    "من يعرف {what} ({names}) يستطيع تمييز {share} من الأشخاص في الإصدار.",
)
_NO_ONE = Text(
    "No one was singled out, even by someone who knows {what} ({names}).",
    "لم يُميَّز أحد، حتى لدى من يعرف {what} ({names}).",
)
_SAMPLED = Text(
    "That is measured on a sample of them: from {low} to {high}, with 95% confidence.",
    "قيس ذلك على عينة منهم: من {low} إلى {high} بثقة 95%.",
)


def headline(attacks: Sequence[Attack]) -> list[Text]:
    """Nothing, where the release holds no column to attack by."""
    if (attack := worst(attacks)) is None:
        return []
    attack = attack if attack.found else attacks[-1]
    named = (clipped(name, _LONGEST_NAME) for name in attack.columns[:_MOST_NAMED])
    names = listed([*named, *["…"] * (len(attack.columns) > _MOST_NAMED)])
    wording = _FOUND if attack.found else _NO_ONE
    parts = [wording.fill(what=KNOWLEDGE[attack.knows], names=names, share=percent(attack.found))]
    if attack.interval:
        parts.append(
            _SAMPLED.fill(low=percent(attack.interval[0]), high=percent(attack.interval[1]))
        )
    return [joined(parts, " ")]
