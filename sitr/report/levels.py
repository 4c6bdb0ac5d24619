"""The levels of the hierarchies, which a plan spells in English, in both languages."""

import re

from sitr.language import Text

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
