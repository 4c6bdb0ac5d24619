"""The worst attack in plain words: who would need to know what, and how many they would find."""

import json
from collections.abc import Mapping, Sequence

from sitr.assessment.attacks import Attack, worst
from sitr.assessment.remedies import SAY, Remedy
from sitr.assessment.remedies.steps import in_turn
from sitr.language import Text, joined, listed
from sitr.report.typography import clipped, percent

KNOWLEDGE = {
    "traits": Text("a person's traits", "صفات الشخص"),
    "one_row": Text("a person and one record of theirs", "الشخص وسجلًا واحدًا من سجلاته"),
    "two_rows": Text("a person and two records of theirs", "الشخص وسجلين من سجلاته"),
    "earlier_releases": Text(
        "a person's traits and holds the earlier releases", "صفات الشخص ولديه الإصدارات السابقة"
    ),
}
_MOST_NAMED = 5
_LONGEST_NAME = 30
_FOUND = Text(
    "Someone who knows {what} ({names}) could single out {count} in the file.",
    "من يعرف {what} ({names}) يستطيع تمييز {count} في الملف.",
)
_EVERYONE = Text("Everyone can be found.", "يمكن الوصول إلى كل شخص.")
_ALL = Text("all {people:,} people", "جميع الأشخاص وعددهم {people:,}")
_SOME = Text(
    "{found:,} of the {people:,} people ({share})",
    "{found:,} من أصل {people:,} من الأشخاص ({share})",
)
_ABOUT = Text("about {share} of the {people:,} people", "نحو {share} من أصل {people:,} من الأشخاص")
_NO_ONE = Text(
    "No one was singled out by someone who knows {what} ({names}).",
    "لم يُميَّز أحد لدى من يعرف {what} ({names}).",
)
_SAMPLED = Text(
    "That is measured on a sample of them: from {low} to {high}, with 95% confidence.",
    "قيس ذلك على عينة منهم: من {low} إلى {high} بثقة 95%.",
)
_LEARNT = Text(
    "Without singling anyone out, someone who knows a person's traits can learn a value that "
    "their whole group shares: {shares}.",
    "ومن يعرف صفات الشخص يستطيع، دون أن يميّزه، معرفة قيمة تشترك فيها مجموعته كلها: {shares}.",
)
_OF_PEOPLE = Text("{name} for {share} of people", "{name} لدى {share} من الأشخاص")
_REMEDIES = Text("What would lower that, each tried:", "ما يخفض ذلك، وقد جُرِّب كل منها:")
_REMEDY = Text(
    "- Remedy {number}: {action}. Found: {found}. Cost: {cost}.",
    "- الحل {number}: {action}. من يمكن تمييزهم: {found}. التكلفة: {cost}.",
)
_NO_HELP = Text(
    "Tried, and of little or no help: {tried}.", "جُرِّب ولم يُفِد إلا قليلًا أو لم يُفِد: {tried}."
)
_STILL = Text("{action} (still {found})", "{action} (يبقى {found})")
_IN_THE_PLAN = Text("  Put in the plan: {change}", "  ضع في الخطة: {change}")
_IN_ITS_PLACE = Text(
    "Each is for a file sent in place of this one, so first withdraw this one from the register.",
    "كل منها لملف يُرسل بدل هذا الملف، فاسحب هذا من سجل الإصدارات أولًا.",
)
_HOW_TO_APPLY = Text("To take one, say “{say}”.", "لاعتماد أحدها اكتب «{say}».").fill(
    say=SAY.fill(number=1)
)


def headline(attacks: Sequence[Attack], people: int | None) -> list[Text]:
    """Nothing, where the release holds no column to attack by."""
    if (attack := worst(attacks)) is None:
        return []
    if not attack.found:
        attack = max(reversed(attacks), key=lambda each: len(each.columns))
    everyone = [_EVERYONE] * (attack.found == 1 and not attack.interval)
    return [joined([*everyone, finding(attack, people or 0)], " ")]


def finding(attack: Attack, people: int) -> Text:
    what, names = KNOWLEDGE[attack.knows], some_names(attack.telling or attack.columns)
    if attack.found:
        # Never rounded to no one or to everyone.
        found = min(max(round(attack.found * people), 1), people - 1)
        wording = _ABOUT if attack.interval else _ALL if attack.found == 1 else _SOME
        count = wording.fill(found=found, people=people, share=percent(attack.found))
        parts = [_FOUND.fill(what=what, names=names, count=count)]
    else:
        parts = [_NO_ONE.fill(what=what, names=names)]
    if attack.interval:
        low, high = map(percent, attack.interval)
        parts.append(_SAMPLED.fill(low=low, high=high))
    return joined(parts, " ")


def some_names(names: Sequence[str]) -> Text:
    named = (clipped(name, _LONGEST_NAME) for name in names[:_MOST_NAMED])
    return listed([*named, *["…"] * (len(names) > _MOST_NAMED)])


def learnt_of_groups(learnt: Mapping[str, float]) -> list[Text]:
    names = sorted(filter(learnt.get, learnt), key=lambda name: -learnt[name])[:3]
    shares = (
        _OF_PEOPLE.fill(name=clipped(n, _LONGEST_NAME), share=percent(learnt[n])) for n in names
    )
    return [_LEARNT.fill(shares=in_turn(shares))] if names else []


def share_found(found: float, is_exact: bool) -> Text:
    if is_exact and not found:
        return Text("no one", "لا أحد")
    return (Text("{share}", "{share}") if is_exact else Text("about {share}", "نحو {share}")).fill(
        share=percent(found)
    )


def _remedy_line(number: int, remedy: Remedy) -> Text:
    return _REMEDY.fill(
        number=number,
        action=remedy.step.action,
        found=share_found(remedy.found, remedy.is_exact),
        cost=remedy.cost,
    )


def _of_no_help(remedies: Sequence[Remedy]) -> list[Text]:
    tried = [
        _STILL.fill(action=remedy.step.action, found=share_found(remedy.found, remedy.is_exact))
        for remedy in remedies
        if not remedy.helps
    ]
    return [_NO_HELP.fill(tried=in_turn(tried))] if tried else []


def remedy_parts(remedies: Sequence[Remedy], for_plan_file: bool = False) -> list[list[Text]]:
    """The lines about those that help, and about the rest."""
    lines = []
    for number, remedy in enumerate((each for each in remedies if each.helps), 1):
        change = json.dumps(remedy.step.change, ensure_ascii=False)
        lines += [_remedy_line(number, remedy), *[_IN_THE_PLAN.fill(change=change)] * for_plan_file]
    closing = _IN_ITS_PLACE if for_plan_file else _HOW_TO_APPLY
    return [[_REMEDIES, *lines, closing] if lines else [], _of_no_help(remedies)]
