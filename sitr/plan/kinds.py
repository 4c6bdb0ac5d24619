"""The usual role of each kind of column, and the words for kinds, roles and techniques."""

from typing import NamedTuple

from sitr.language import Text
from sitr.plan.vocabulary import Kind, Role, Technique


class KindFacts(NamedTuple):
    role: Role
    holds: Text


def _kinds(role: Role, holds: dict[Kind, tuple[str, str]]) -> dict[Kind, KindFacts]:
    return {kind: KindFacts(role, Text(*wording)) for kind, wording in holds.items()}


KINDS = (
    _kinds(
        Role.DIRECT,
        {
            Kind.NATIONAL_ID: ("national ID numbers", "أرقام الهوية الوطنية"),
            Kind.IQAMA: ("iqama numbers", "أرقام الإقامة"),
            Kind.GOVERNMENT_ID: ("numbers of official documents", "أرقام وثائق رسمية"),
            Kind.NAME: ("names", "أسماء"),
            Kind.PHONE: ("phone numbers", "أرقام هواتف"),
            Kind.EMAIL: ("email addresses", "عناوين بريد إلكتروني"),
            Kind.IBAN: ("IBANs", "أرقام آيبان"),
            Kind.ACCOUNT_NUMBER: ("bank account numbers", "أرقام حسابات بنكية"),
            Kind.CARD: ("payment card numbers", "أرقام بطاقات دفع"),
            Kind.CARD_SECRET: ("PINs, security codes or passwords", "رموز سرية أو كلمات مرور"),
            Kind.ADDRESS: ("addresses", "عناوين"),
            Kind.COORDINATES: ("map coordinates", "إحداثيات جغرافية"),
            Kind.ONLINE_ID: ("device or online identifiers", "معرّفات أجهزة أو حسابات إلكترونية"),
            Kind.PLATE: ("vehicle plates or numbers", "لوحات مركبات أو أرقامها"),
            Kind.IDENTIFIER: ("values that could name someone", "قيم قد تدل على شخص بعينه"),
        },
    )
    | _kinds(
        Role.LINKAGE,
        {
            Kind.PERSON_KEY: ("keys of people", "أرقام تعريف للأشخاص"),
            Kind.RECORD_KEY: ("keys of records", "أرقام تعريف للسجلات"),
            Kind.BUSINESS_NUMBER: (
                "commercial registration or other business numbers",
                "أرقام سجلات تجارية أو منشآت",
            ),
        },
    )
    | _kinds(
        Role.QUASI,
        {
            Kind.AGE: ("ages", "أعمار"),
            Kind.YEAR: ("years of birth", "سنوات الميلاد"),
            Kind.SEX: ("sex", "الجنس"),
            Kind.PLACE: ("places", "أماكن"),
            Kind.POSTAL_CODE: ("postal codes", "رموز بريدية"),
            Kind.NATIONALITY: ("nationalities or countries", "جنسيات أو دول"),
            Kind.MARITAL_STATUS: ("marital status", "الحالة الاجتماعية"),
            Kind.EDUCATION: ("education", "المستوى التعليمي"),
            Kind.OCCUPATION: ("occupation or employer", "المهنة أو جهة العمل"),
            Kind.TRAIT: ("a trait that others could know", "صفة قد يعرفها الآخرون"),
            Kind.SPECIAL: (
                "origin, belief or criminal record",
                "الأصل أو المعتقد أو السجل الجنائي",
            ),
        },
    )
    | _kinds(
        Role.DATE,
        {Kind.DATE: ("dates", "تواريخ"), Kind.BIRTH_DATE: ("dates of birth", "تواريخ الميلاد")},
    )
    | _kinds(
        Role.KEPT,
        {
            Kind.AMOUNT: ("amounts", "مبالغ"),
            Kind.HEALTH: ("health data", "بيانات صحية"),
            Kind.CREDIT: ("credit data", "بيانات ائتمانية"),
            Kind.NUMBER: ("counts, scores or measurements", "أعداد أو درجات أو قياسات"),
            Kind.CATEGORY: ("categories or flags", "فئات أو مؤشرات"),
        },
    )
    | _kinds(Role.FREE_TEXT, {Kind.TEXT: ("free text", "نص حر")})
)

ROLE_NAMES = {
    Role.DIRECT: Text("direct identifier", "معرّف مباشر"),
    Role.QUASI: Text("quasi-identifier", "شبه معرّف"),
    Role.LINKAGE: Text("linkage identifier", "معرّف ربط"),
    Role.DATE: Text("date", "تاريخ"),
    Role.KEPT: Text("sensitive attribute", "سمة حساسة"),
    Role.FREE_TEXT: Text("free text", "نص حر"),
}

TECHNIQUE_NAMES = {
    Technique.SUPPRESS: Text("removed", "يُحذف"),
    Technique.GENERALIZE: Text("generalized", "يُعمَّم"),
    Technique.PSEUDONYMIZE: Text("pseudonymized", "يُرمَّز"),
    Technique.DATE_SHIFT: Text("date-shifted", "يُزاح"),
    Technique.KEEP: Text("kept", "يبقى كما هو"),
    Technique.SCRUB: Text("scrubbed", "يُنقّى"),
    Technique.MASK: Text("masked", "يُحجب جزئيًا"),
    Technique.STAND_IN: Text("replaced by stand-ins", "يُستبدل بقيم وهمية"),
    Technique.ROUND: Text("rounded", "يُقرَّب"),
    Technique.COARSEN: Text("coarsened", "يُعمَّم إلى مستوى ثابت"),
}

WHY_ROLE = {
    Role.DIRECT: Text(
        "A direct identifier points to a person by itself, so it is suppressed.",
        "المعرّف المباشر يدل على الشخص وحده، ولذلك يُحذف.",
    ),
    Role.QUASI: Text(
        "A quasi-identifier can identify someone when combined with others, so it is generalized.",
        "شبه المعرّف قد يدل على الشخص إذا اجتمع مع غيره، ولذلك يُعمَّم.",
    ),
    Role.LINKAGE: Text(
        "A linkage identifier leads back to a person's records, so it is pseudonymized; "
        "joins still work.",
        "معرّف الربط يقود إلى سجلات الشخص، ولذلك يُرمَّز مع بقاء الربط بين الملفات ممكنًا.",
    ),
    Role.DATE: Text(
        "An exact date can be matched to a known event, so it is shifted; intervals are kept.",
        "التاريخ الدقيق يمكن مطابقته بحدث معروف، ولذلك يُزاح مع بقاء الفترات كما هي.",
    ),
    Role.KEPT: Text(
        "The analysis needs it and it does not name anyone, so it is kept; it is still personal "
        "data.",
        "التحليل يحتاج إليه وهو لا يسمّي أحدًا، ولذلك يبقى، مع أنه يظل بيانات شخصية.",
    ),
    Role.FREE_TEXT: Text(
        "Free text can hold names and numbers, so it is scrubbed: they become placeholders.",
        "النص الحر قد يحوي أسماء وأرقامًا، ولذلك يُنقّى فتُستبدل بها علامات.",
    ),
}
WHY_BIRTH_DATE = Text(
    "A birth date gives away the age, so it is shifted and then generalized to a year or a band.",
    "تاريخ الميلاد يكشف العمر، ولذلك يُزاح ثم يُعمَّم إلى سنة أو نطاق من السنوات.",
)
