"""The many ways in which people write one kind of thing. Each ⟦part⟧ must go, and no other."""

import re

import pytest

ADDRESSES = [
    "⟦8228 شارع الملك فهد، الرقم الفرعي 3301⟧",
    "⟦عمارة 4، الدور الثاني، شقة 7⟧",
    "⟦شارع 9 الصناعية الجديدة مبنى 18⟧",
    "sent to ⟦Blk 7 Lot 2⟧ today",
    "lives at ⟦14 Elm Close⟧ now",
    "he is in ⟦Room 12, Camp 4⟧",
    "he gave ⟦7259 Wadi Hanifa⟧, ⟦Riyadh⟧",
    "يسكن في ⟦ش. الستين⟧",
    "at ⟦Villa 3, 2nd floor⟧",
]
CODES = [
    "policy ⟦JAN-23-7781⟧ lapsed",
    "see ⟦INV-2024-03-12⟧",
    "logged as ⟦24-0391⟧",
    "logged as ⟦77812⟧",
    "Loan ⟦81236647⟧, loan 450000",
    "file ⟦A-12⟧, mada ⟦4421⟧, acct ...⟦8812⟧, see ⟦1-2345678⟧",
    "incident ⟦4471⟧",
    "وقع الحادث ⟦5512873⟧ يوم الأحد",
    "معاملة ⟦45/ت/1445⟧",
    "رقم العضوية: ⟦12 345 678⟧",
    "between 450-900 or 2019-2024, salary 18755",
]
PLATES = [
    "Van ⟦3318 KDL⟧ stopped",
    "Bus ⟦3318 KDL⟧ stopped",
    "truck ⟦4412 MPQ⟧",
    "لوحتها ⟦أ.ب.ح 1234⟧",
    "سيارته ⟦ابح 4412⟧",
    "لوحة ⟦ب ح 441⟧",
]
DATES = [
    *("⟦5 Mar '24⟧", "⟦05MAR2024⟧", "⟦March 3-7⟧", "from ⟦3 to 7 March⟧", "⟦15/3⟧", "on ⟦14.03⟧"),
    *("⟦03/2024⟧", "⟦May the 5th⟧", "⟦10 Zul Hijjah⟧", "⟦2024 Mar 5⟧", "يوم ⟦15 شهر 8⟧"),
    *("⟦الواحد والعشرين من رمضان⟧", "⟦15 ـ 3 ـ 1445⟧"),
]
NAMES = [
    "الاسم: ⟦نصير إقبال⟧",
    "اسمه ⟦نسر⟧",
    "وصلت بنتها ⟦قمر⟧",
    "سيارة يقودها ⟦عطا⟧",
    "أفاد زميله ⟦تيكا رام⟧ بذلك",
    "فني الصيانة ⟦زولفو⟧",
    "⟦عثمان خير الله⟧",
    "⟦ليلى بنصالح⟧",
    "مزرعة ⟦الدهيماني⟧",
    "⟦خالد⟧ حفظه الله",
    "الورثة: ⟦نوف⟧، ⟦بدر⟧، ⟦وعد⟧",
    "⟦Tendai⟧ offered to stay w/ ⟦Bongani⟧",
    "seen by the hygienist ⟦Sunshine⟧",
    "Lasix stopped",
]


@pytest.mark.parametrize("marked", [*ADDRESSES, *CODES, *PLATES, *DATES, *NAMES])
def test_a_wording(scrub, marked):
    scrubbed = scrub(re.sub("[⟦⟧]", "", marked))
    assert re.sub(r"\[[A-Z]+\]", "_", scrubbed) == re.sub("⟦.*?⟧", "_", marked)
