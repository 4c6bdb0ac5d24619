"""Words that only look like names, each beside the person who must still be found."""

import pytest

from sitr.saudi.lexicon import is_attested_word


@pytest.mark.parametrize(
    "text",
    [
        "ما أقدر أدخل حسابي، وأبي أسترجع فلوسي من هالتطبيق",
        "العميل متضايق يبي يكنسل، والمراجعة معصبة، والسواق ضايع",
        "المندوب كذاب. الموظف خدوم. الدكتور متفاهم. الممرضة ماقصرت",
        "طلب العميل تجميد الحساب، ورفض المريض تكملة العلاج",
        "الموظف طنشني، الممرضة عطتني إبرة، ذكر العميل انقطاع الخدمة",
        "وانخصمت علي رسوم، وما أحد رد علي، انتظرت خمس دقائق",
        "التطبيق يعلق والصراف بلع بطاقتي، مدري وش السالفة",
        "الفرع هادي والتعامل لطيف، السعر عادل، جميل ومرتب",
        "عندنا أمل بالتعويض، فقدت الأمل، المكان بعيد عن المقاهي",
        "الجو صافي والخط عريض، فيه سحب نقدي من حسابي، عندي موعد الصباح",
        "الشحنة تأخرت. المطعم يقدم فطور. السلعة وصلت مكسورة",
        "الخدمة رااائعة ما شاء الله تبارك الرحمن",
        "تم سداد الدين، والجهاز لا يشحن علي الكهرباء",
        "بنك ممتاز، شركة محترمة، مستشفى نظيف، مطاعم وكافيهات",
        "مرض ويلسون، متلازمة تيرنر، قسطرة فولي",
        "h/o Hodgkin, Crohn's and Addison's. Foley in situ. Turner syndrome, Barrett's esophagus",
        "Wells score 2, Child-Pugh B, Gleason 7, Morse fall scale 45, Norton 14",
        "Murphy's negative, positive Homans, Allen test normal, Jackson-Pratt drain, Baker cyst",
        "Guillain-Barre, Stevens-Johnson syndrome, Wolff-Parkinson-White, Morton neuroma",
        "Stable, ANA positive, TIA last year, MAE, left AMA, ALI resolving, ASA 325 daily",
        "Improved with Lexapro and Advair. Zorbax and clonidine held. Seen in Neurology Clinic",
        "Why aren't contactless payments on?",
    ],
)
def test_these_stay(scrub, text):
    assert scrub(text) == text


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("عادل يبي كشف حساب، حولت لهادي", "[NAME] يبي كشف حساب، حولت ل[NAME]"),
        ("قابلت جميل، ثم لطيف عبد الغفور", "قابلت [NAME]، ثم [NAME]"),
        ("اتصلت بعلي، وماهر ما رد", "اتصلت ب[NAME]، و[NAME] ما رد"),
        ("العميل خالد زعلان من الرسوم", "العميل [NAME] زعلان من الرسوم"),
        ("المندوب فايق سلم الطلب", "المندوب [NAME] سلم الطلب"),
        ("المريض مقعد هوية 1000000008", "المريض [NAME] هوية [ID]"),
        ("الحساب باسم غنوة، والكفيل النحاس", "الحساب باسم [NAME]، والكفيل [NAME]"),
        ("اتصل عنتر، وسيارة شحرور معطلة", "اتصل [NAME]، وسيارة [NAME] معطلة"),
        ("تم التعويض، بيضون غير موجود", "تم التعويض، [NAME] غير موجود"),
        ("الممرضة هيلين، والملف عند باتريك", "الممرضة [NAME]، والملف عند [NAME]"),
        ("السيد نصيب الدهان", "السيد [NAME]"),
        ("دفع علي المبلغ، وهذا علي", "دفع [NAME] المبلغ، وهذا [NAME]"),
        ("اشتد مرض خالد", "اشتد مرض [NAME]"),
        ("راجع مؤسسة ركن البناء", "راجع [ORGANIZATION]"),
        ("Dr Parkinson saw Mr Foley", "Dr [NAME] saw Mr [NAME]"),
        ("Nurse Murphy called. Allen 45 y/o", "Nurse [NAME] called. [NAME] 45 y/o"),
        ("Ahmed's test is due, Noura score 5", "[NAME]'s test is due, [NAME] score 5"),
        ("Khalid's disease is stable", "[NAME]'s disease is stable"),
        ("Customer ALI wants a refund", "Customer [NAME] wants a refund"),
    ],
)
def test_their_namesakes_go(scrub, text, expected):
    assert scrub(text) == expected


def test_the_rows_own_name_goes_though_it_is_a_word(scrub):
    assert scrub("العميل مستور، Foley in situ", "مستور Foley") == "العميل [NAME]، [NAME] in situ"


@pytest.mark.parametrize(
    ("word", "is_word"),
    [
        ("هالفاتوره", True),
        ("وماوصلت", True),
        ("بطاقاتكم", True),
        ("الدبيخي", False),
        ("بخالد", False),
    ],
)
def test_a_word_is_known_under_its_clitics(word, is_word):
    assert is_attested_word(word) is is_word
