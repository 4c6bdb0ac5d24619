import pytest


@pytest.mark.parametrize(
    "name",
    [
        *("Noura", "noura alqahtani", "NOURA ALQAHTANI", "Abd al-Rahman bin Abdul Aziz Al Saud"),
        *("Yousuf Al\u2011Gahtany", "Reem A. Al-Ghamdi", "J. Smith", "Abu Fahad", "Umm Khalid"),
        *("Maria dela Cruz", "O'Brien", "Sa'ad", "Mohd. Irfan", "Omar Kowalski", "Grace Okafor"),
        *("نورة", "نوره القحطاني", "عبد الله بن سعيد آل مفرح", "أم فهد", "ضيف الله", "مُحَمَّدٌ"),
        *("محـــمد", "منيرة بنت سعد", "فهد الدبيخي", "عيد المطيري", "راجيش كومار"),
    ],
)
def test_a_whole_name_is_one_placeholder(scrub, name):
    assert scrub(f"{name} - 3 - {name}.") == "[NAME] - 3 - [NAME]."


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("noura called", "[NAME] called"),
        ("NOURA ASKED ABOUT CARD FEES", "[NAME] ASKED ABOUT CARD FEES"),
        ("Noura Asked About Card Fees", "[NAME] Asked About Card Fees"),
        ("mr okonjo and his wife zanele", "mr [NAME] and his wife [NAME]"),
        ("spoke to thandiwe", "spoke to [NAME]"),
        ("Seen by Oyelaran. Oyelaran is away.", "Seen by [NAME]. [NAME] is away."),
        ("Ask Dr. Stone", "Ask Dr. [NAME]"),
        ("Will from audit will call", "[NAME] from audit will call"),
        ("Ahmed's card, Ali as agent", "[NAME]'s card, [NAME] as agent"),
        ("اتصلت بخالد ولنورة وللعتيبي", "اتصلت ب[NAME] ول[NAME] ول[NAME]"),
        ("حولت لأبو فهد", "حولت ل[NAME]"),
        ("قابلت صالح وعلي وكريم", "قابلت [NAME] و[NAME] و[NAME]"),
        ("د. هناء باعشن، أ/ وعد", "د. [NAME]، أ/ [NAME]"),
        ("خالد وعد بالسداد", "[NAME] وعد بالسداد"),
        ("اتصل علي على الفرع", "اتصل [NAME] على الفرع"),
        ("حضر المدعو هديبان", "حضر المدعو [NAME]"),
        ("محمد السيد يطلب كشف", "[NAME] يطلب كشف"),
        ("سدد خالد المبلغ", "سدد [NAME] المبلغ"),
        ("تواصلنا مع الدبيخي", "تواصلنا مع [NAME]"),
        ("بيان طلبت بيان الحساب", "[NAME] طلبت بيان الحساب"),
        ("الطفلة ملك حرارتها مرتفعة", "الطفلة [NAME] حرارتها مرتفعة"),
        ("العميل على الزهراني رد على خالد م. العتيبي", "العميل [NAME] رد على [NAME]"),
        ("grace said no", "[NAME] said no"),
        ("بطاقة سعيد موقوفة", "بطاقة [NAME] موقوفة"),
    ],
)
def test_names_in_context(scrub, text, expected):
    assert scrub(text) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("from Buraidah to al-khobar", "from [PLACE] to [PLACE]"),
        ("in Hail, after hail damage", "in [PLACE], after hail damage"),
        ("سافر للرياض وبجدة", "سافر ل[PLACE] وب[PLACE]"),
        ("سمع الخبر في الخبر", "سمع الخبر في [PLACE]"),
        ("يسكن بحي الملك فهد", "يسكن ب[PLACE]"),
        ("lives at 45 tahlia street", "lives at [ADDRESS]"),
        ("at Building 7421, King Fahd Rd", "at [ADDRESS]"),
        ("إلى شارع الأمير سلطان عمارة 12", "إلى [ADDRESS]"),
        ("at 23 olive street, floor 2", "at [ADDRESS]"),
        ("works at Zentrix Arabia as clerk", "works at [ORGANIZATION] as clerk"),
        ("salary from almarai", "salary from [ORGANIZATION]"),
        ("Employer is Red Sea Logistics.", "Employer is [ORGANIZATION]."),
        ("at king faisal specialist hospital", "at [ORGANIZATION]"),
        ("PAID BY BLUE HORIZON TRADING EST", "PAID BY [ORGANIZATION]"),
        ("نقل لمستشفى الملك فيصل التخصصي أمس", "نقل ل[ORGANIZATION] أمس"),
        ("مؤسسة الأفق للمقاولات طلبت كشف", "[ORGANIZATION] طلبت كشف"),
    ],
)
def test_places_and_organizations(scrub, text, expected):
    assert scrub(text) == expected


@pytest.mark.parametrize(
    "text",
    [
        "CUSTOMER ASKED ABOUT CARD FEES AND WILL CALL BACK",
        "Customer Unhappy With Service",
        "Mark the file. Will call back. Bill paid. Grace period ends in May.",
        "Wilson's disease, Bell's palsy, Foley catheter, abd pain, pt tachycardic",
        "Pt on Eliquis, switched to Zorbax. A Saudi national, back from Jordan.",
        "The Bank declined, so the Call Center sent him to a private hospital",
        "العميل سعيد بالخدمة، الشيك غير صالح، القسط الشهري، لصالح العميل",
        "العميل وعد بالسداد، طلب العميل خطاب تعريف",
        "وعد العميل بالسداد وطلب خطاب تعريف، هل يسدد أم لا",
        "عمر المريض 45، يزيد الألم ليلا، صرف كريم مرطب، والتخطيط سليم",
        "عن طريق الفرع، شركة التأمين رفضت، بنك آخر، مركز الاتصال، طلب مني",
    ],
)
def test_near_misses(scrub, text):
    assert scrub(text) == text
