"""What remains in the release itself, and what it cost."""

import math
from collections.abc import Iterator
from statistics import median

import polars as pl

from sitr.anonymization.measures import memberships, risks_of_people
from sitr.anonymization.pipeline import Draft
from sitr.anonymization.vocabulary import Kind, Role, Technique
from sitr.classification.cautions.caution import Caution, Fix, give_role, set_option
from sitr.classification.headers import mentions
from sitr.classification.profile import Profile
from sitr.language import Text, joined, listed
from sitr.tables.cells import number_text

_NEARLY_UNIQUE = 0.8
_FEWEST_ROWS = 20
_KNOWABLE = (
    r"tenure|seniority|years (at|in|of|with|since)|working years|experience|grade|level|band|"
    r"department|dept|division|unit|team|shift|distance|height|weight|"
    r"خدمه|خبره|درجه وظيفيه|مرتبه|قسم|اداره|وحده|طول|وزن"
)
_UNIQUE_VALUES = Text(
    "Kept values are nearly unique, so someone who knows one can find the row: {shares}.",
    "القيم الباقية تكاد تكون فريدة، ومن يعرف إحداها يصل إلى الصف: {shares}.",
)
_UNIQUE_TIMES = Text(
    "The shift keeps the time of day, and {share:.0%} of the times in {name} occur once.",
    "الإزاحة تُبقي وقت اليوم، و{share:.0%} من الأوقات في {name} لا تتكرر.",
)
_KNOWN_TO_OUTSIDERS = Text(
    "An outsider could know {names}. Counting that too, {share:.0%} of people are unique.",
    "قد يعرف الغير {names}، وباحتساب ذلك يصبح {share:.0%} من الأشخاص فريدين.",
)
_LOST = Text(
    "{lost:,} rows ({share:.0%}) are dropped or have * in every quasi-identifier, which is more "
    "than max_suppression.",
    "{lost:,} من الصفوف ({share:.0%}) محذوفة أو كل أشباه معرّفاتها *، وهذا أكثر من حد الحذف.",
)
_BLANKED = Text(
    "{count:,} cell(s) of {name} could not be read as {what} and are left blank.",
    "تعذّرت قراءة {count:,} من خلايا {name} بوصفها {what} فتُركت فارغة.",
)
_UNKNOWN = Text(
    "{count:,} row(s) of {name} hold a value that its hierarchy lacks. Each stays as it is in a "
    "large enough group, or becomes *.",
    "في {count:,} من صفوف {name} قيمة ليست في تسلسله الهرمي، فتبقى إن كفت مجموعتها وإلا صارت *.",
)


def draft_cautions(draft: Draft) -> Iterator[Caution]:
    yield from _knowable(draft)
    if draft.table.height >= _FEWEST_ROWS:
        yield from _unique_values(draft)
        yield from _unique_times(draft)
    yield from _losses(draft)


def _kept(draft: Draft) -> list[str]:
    return draft.plan.with_role(Role.KEPT)


def _share_met_once(cells: pl.Series) -> float:
    filled = cells.filter(cells != "")
    return int(filled.is_unique().sum()) / len(filled) if len(filled) >= _FEWEST_ROWS else 0.0


def _knowable(draft: Draft) -> Iterator[Caution]:
    plan = draft.plan
    names = [
        name
        for name in _kept(draft)
        if mentions(name, _KNOWABLE) and plan.columns[name].kind in (Kind.NUMBER, Kind.CATEGORY)
    ]
    if names:
        members = memberships(draft.released_who, draft.table, plan.quasi_identifiers + names)
        if share := float((risks_of_people(members) == 1).mean()):
            text = _KNOWN_TO_OUTSIDERS.fill(names=listed(names), share=max(share, 0.01))
            yield Caution("knowable_columns", text, tuple(names), give_role(Role.QUASI, *names))


def _unique_values(draft: Draft) -> Iterator[Caution]:
    who = draft.released_who
    shares = {}
    for name in _kept(draft):
        # A salary repeats on each of a person's rows and is still theirs alone.
        held = pl.DataFrame({"who": who, "value": draft.table.get_column(name)}).unique()
        if (share := _share_met_once(held["value"])) >= _NEARLY_UNIQUE:
            shares[name] = share
    if shares:
        figures = listed(f"{name} {share:.0%}" for name, share in shares.items())
        fixes = [_blur(draft.table.get_column(name)) for name in shares]
        change = {
            name: fix.change["columns"][name] for name, fix in zip(shares, fixes, strict=True)
        }
        fix = Fix(joined((fix.say for fix in fixes), "; "), {"columns": change})
        yield Caution("nearly_unique", _UNIQUE_VALUES.fill(shares=figures), tuple(shares), fix)


def _blur(cells: pl.Series) -> Fix:
    profile = Profile(cells)
    if not profile.is_numeric:
        return give_role(Role.DIRECT, cells.name)
    middle = median(profile.numbers)
    spread = median(abs(number - middle) for number in profile.numbers) or 1
    step = 10.0 ** max(math.floor(math.log10(spread / 2)), -6)
    say = Text("round {name} to {step}", "قرّب {name} إلى {step}")
    return Fix(
        say.fill(name=cells.name, step=number_text(step)),
        {"columns": {cells.name: {"round_to": step}}},
    )


def _unique_times(draft: Draft) -> Iterator[Caution]:
    for name, column in draft.plan.columns.items():
        if column.technique is Technique.DATE_SHIFT and not column.is_quasi:
            cells = draft.table.get_column(name)
            if column.date_order == "unix":
                times = (cells.str.slice(0, 10).cast(pl.Int64, strict=False) % 86_400).cast(
                    pl.String
                )
            else:
                times = cells.str.extract(r"(\d+:\d\d\S*)")
            if (share := _share_met_once(times.fill_null(""))) >= 0.5:
                say = Text("cut {name} to the hour", "اقتطع {name} إلى الساعة")
                text = _UNIQUE_TIMES.fill(name=name, share=share)
                yield Caution(
                    "times_of_day", text, (name,), set_option(say, name, time_unit="hour")
                )


def _losses(draft: Draft) -> Iterator[Caution]:
    cost, rows, thresholds = draft.cost, len(draft.who), draft.plan.thresholds
    lost = cost.rows_dropped + cost.rows_starred
    if lost > thresholds.max_suppression * rows + 1e-9:
        k = thresholds.k // 2
        fix = Fix(Text(f"set k to {k}", f"اجعل k = {k}"), {"thresholds": {"k": k}})
        text = _LOST.fill(lost=lost, share=lost / rows)
        yield Caution("rows_lost", text, fix=fix if k >= 2 else None)
    for name, count in draft.cells_blanked.items():
        rounded = draft.plan.columns[name].technique is Technique.ROUND
        what = Text("numbers", "أرقامًا") if rounded else Text("dates", "تواريخ")
        yield Caution("cells_blanked", _BLANKED.fill(count=count, name=name, what=what), (name,))
    for name, count in cost.rows_outside_hierarchy.items():
        yield Caution("outside_hierarchy", _UNKNOWN.fill(count=count, name=name), (name,))
