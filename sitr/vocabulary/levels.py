"""The levels of the hierarchies, which a plan spells in English, in both languages."""

import re
from collections.abc import Mapping

from sitr.language import Text, listed

_NUMBER = re.compile(r"\d+(?:\.\d+)?")
_ARABIC = {
    "exact": "القيمة كما هي",
    "bands of {}": "فئات بطول {}",
    "{} bands joined": "دمج الفئات، {} في كل مجموعة",
    "prefix {}": "الخانات الأولى وعددها {}",
    "level {}": "رقم {}",
    "day": "اليوم",
    "month": "الشهر",
    "quarter": "ربع السنة",
    "year": "السنة",
    "city": "المدينة",
    "province": "المنطقة",
    "region": "الإقليم",
    "country": "الدولة",
    "continent": "القارة",
    "group": "مجموعة",
    "broad group": "مجموعة واسعة",
}


def level_name(level: str | int) -> Text:
    name = str(level)
    arabic = _ARABIC.get(_NUMBER.sub("{}", name))
    return Text(name, arabic.format(*_NUMBER.findall(name)) if arabic else name)


def columns_at(levels: Mapping[str, str]) -> Text:
    """Each column with its level."""
    at = Text("{name} ({level})", "{name} ({level})")
    return listed(at.fill(name=name, level=level_name(level)) for name, level in levels.items())
