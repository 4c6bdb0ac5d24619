import pytest

from sitr.saudi.names import family_names, given_names, looks_like_name
from sitr.saudi.places import cities


@pytest.mark.parametrize(
    "text",
    [
        *("Ahmed Al-Rashid", "MOHAMMED ALHARBI", "fatima al\u2011zahrani", "Al-Otaibi, Noura"),
        *("Khalid bin Abdul Aziz Al Saud", "Abd al-Rahman Qahtani", "Abdulwahab", "Sara"),
        *("Dr. Reem A. Al-Ghamdi", "Rajesh Kumar", "Maria Dela Cruz", "Omar Kowalski"),
        *("محمد بن عبد الله القحطاني", "نوره العتيبي", "عبدالرزاق الدهمشي", "احمد", "سعيد الحربي"),
        *("Yousuf Gahtany", "Maricel Villanueva", "Sandeep Yadav", "شيهانة باعشن", "Grace Okafor"),
    ],
)
def test_names(text: str) -> None:
    assert looks_like_name(text)


@pytest.mark.parametrize(
    "text",
    [
        *("", "Al", "bin", "Male", "Married", "Software Engineer", "Electricity", "Abdominal pain"),
        *("Riyadh", "Badr", "Khamis Mushait", "Jordan", "المصري", "Basil", "Ahmad Tea"),
        *("King Fahd Road", "Al Rajhi Bank", "مستشفى الملك فيصل", "شارع خالد بن الوليد"),
        *("سعيد", "غير صالح", "نجار", "الراتب الشهري", "مهندس مدني", "متزوج"),
        *("Brown", "White Rose", "May", "Gold", "Cook", "سداد", "سفر", "ثابت", "خطاب ضمان", "سليم"),
        *("ahmed@example.com", "Ahmed 12", "Ahmed asked for a refund", "Ali " * 7),
    ],
)
def test_near_misses(text: str) -> None:
    assert not looks_like_name(text)


def test_no_city_is_a_name() -> None:
    assert not [name for city in cities() for name in city.name if looks_like_name(name)]


def test_every_listed_name_is_recognized_in_a_full_name() -> None:
    pairs = [(given, family_names()[0]) for given in given_names("male") + given_names("female")]
    pairs += [(given_names("male")[0], family) for family in family_names()]
    names = [f"{first} {last}" for pair in pairs for first, last in zip(*pair, strict=True)]
    assert not [name for name in names if not looks_like_name(name)]


def test_the_lists_are_full_and_keep_the_sexes_apart() -> None:
    male, female = set(given_names("male")), set(given_names("female"))
    assert min(len(male), len(female)) >= 100
    assert male.isdisjoint(female)
    assert len(set(family_names())) >= 150
