"""What is remembered, which releases bear on which, and withdrawing one."""

import json
import random

import pytest

import sitr.release
from sitr.errors import InputError
from sitr.store import audit, register
from sitr.store.database import writing
from sitr.store.home import NotFoundError
from sitr.store.memories import remembered
from sitr.store.withdrawal import withdraw
from tests.helpers import DATE, DIRECT, KEY, LINKAGE, QUASI, columns, planned, read_csv, released
from tests.large import command
from tests.series.months import Office, months, person


@pytest.fixture
def office(tmp_path):
    return Office(tmp_path)


def follows(report):
    return "earlier_releases" in [attack.knows for attack in report.attacks]


@pytest.mark.parametrize("recoding", ["local", "global"])
def test_a_file_gives_the_same_bytes_again_even_after_later_ones(office, recoding):
    first, second = months(3, changing=9, count=2)
    first += [
        person(500, random.Random(1)) | {"age": 99},
        person(501, random.Random(2)) | {"who": ""},
    ]
    written = []
    for people in (first, first, second, second, first):
        report = office.release(people, recoding=recoding)
        written.append((office.path.read_bytes(), report.draft.cost.levels, follows(report)))
    assert written[0] == written[1] and written[0][:2] == written[4][:2]
    assert written[2] == written[3] != written[0]
    assert len(remembered(KEY, "")) == 2


def table(seed, key="id", prefix="", names=("sex", "age"), count=300):
    rng = random.Random(seed)
    cells = {
        "sex": [rng.choice("MF") for _ in range(count)],
        "age": [rng.randint(18, 80) for _ in range(count)],
        "city": [rng.choice(["Riyadh", "Jeddah", "Hail", "Abha"]) for _ in range(count)],
        "floor": [rng.randint(1, 30) for _ in range(count)],
    }
    return columns(**{key: [f"{prefix}{n}" for n in range(count)]}, **{n: cells[n] for n in names})


def release(data, folder, **settings):
    roles = dict.fromkeys(data.columns, QUASI) | {data.columns[0]: LINKAGE}
    plan = planned(data, roles, **{"subject": data.columns[0]} | settings)
    return released(data, plan, folder / "out.csv")


@pytest.mark.parametrize(
    ("earlier", "later", "are_related"),
    [
        (table(1), table(2), False),
        (table(1, prefix="P"), table(2, prefix="P"), False),
        (table(1, prefix="CU"), table(1, prefix="EM"), False),
        (table(1), table(2, names=("city", "floor")), False),
        (table(1, "patient_no"), table(2, "staff_no", names=("city", "floor")), False),
        (table(1), table(1, count=300)[20:], True),
        (table(1, "customer_id"), table(1, "customer_id", names=("city", "floor")), True),
        (table(1, "a", "CU"), table(1, "b", "CU", names=("city", "floor")), True),
        (table(1), table(1).rename({"id": "no", "sex": "الجنس", "age": "العمر"})[9:], True),
    ],
)
def test_only_tables_of_the_same_people_affect_each_other(
    earlier, later, are_related, tmp_path, monkeypatch
):
    release(earlier, tmp_path)
    assert follows(release(later, tmp_path)) == are_related
    after = read_csv(tmp_path / "out.csv")
    monkeypatch.setenv("SITR_HOME", str(tmp_path / "fresh"))
    release(later, tmp_path)
    assert after.equals(read_csv(tmp_path / "out.csv")) != are_related


def test_wide_labels_still_show_that_the_people_are_the_same(tmp_path):
    data = table(1, names=("age",), count=600)
    for level in ("bands of 40", "bands of 5"):
        roles = {"id": LINKAGE, "age": {"role": QUASI, "level": level}}
        report = released(data, planned(data, roles, subject="id"), tmp_path / "out.csv")
        data = data[3:]
    assert follows(report)


def test_another_scope_has_other_pseudonyms_and_so_no_bearing(tmp_path):
    release(table(1), tmp_path, scope="a")
    assert not follows(release(table(1)[9:], tmp_path, scope="b"))


def test_the_key_of_a_record_joins_releases_that_name_no_subject(tmp_path):
    release(table(1), tmp_path, subject=None)
    assert follows(release(table(1)[9:], tmp_path, subject=None))


def test_labels_are_recognised_in_another_spelling(tmp_path):
    data = table(1, names=("sex", "city", "age"))
    first = release(data, tmp_path)
    arabic = {"Riyadh": "الرياض", "Jeddah": "جدة", "Hail": "حائل", "Abha": "أبها"}
    data = data.with_columns(data["city"].replace(arabic), data["sex"].replace({"M": "Male"}))
    second = release(data[30:], tmp_path)
    assert follows(second) and second.draft.cost.loss < first.draft.cost.loss + 0.1


def test_nothing_is_remembered_without_a_pseudonym(tmp_path):
    data = table(1)
    plan = planned(data, {"id": DIRECT, "sex": QUASI, "age": QUASI}, subject="id")
    released(data, plan, tmp_path / "out.csv")
    assert remembered(KEY, "") == []


def test_only_labels_that_were_written_are_remembered(office, sitr_home):
    for people in months(5, changing=9, count=2):
        office.release(people)
    for memory, written in zip(remembered(KEY, ""), office.labels, strict=True):
        for name, labels in memory.labels.items():
            assert set(labels) == {each[name] for each in written.values()}
        assert all(dtype.is_integer() for dtype in memory.people.dtypes)
    stored = (sitr_home / "records.db").read_bytes()
    assert b"EM000" not in stored and read_csv(office.path)["who"][0].encode() not in stored


def test_a_withdrawn_release_is_logged_forgotten_and_no_longer_binds(office, tmp_path, monkeypatch):
    first, second = months(4, count=2)
    office.release(first, k=20)
    office.release(first, k=20)
    command("register", "withdraw", 1)
    assert len(remembered(KEY, "")) == 1, "its repeat may have been sent"
    with pytest.raises(InputError, match="withdrawn already"):
        withdraw(1)
    with pytest.raises(NotFoundError):
        withdraw(2, "sara")
    withdraw(2)
    assert remembered(KEY, "") == [] and all(each.withdrawn_at for each in register.entries())
    assert [json.loads(line.detail)["release"] for line in audit.lines()[-2:]] == [1, 2]
    assert audit.lines()[-1].action == "withdraw" and "withdrawn" in command("register").stdout
    with pytest.raises(InputError, match="append-only"), writing() as db:
        db.execute("DELETE FROM withdrawals")

    assert not follows(office.release(second))
    monkeypatch.setenv("SITR_HOME", str(tmp_path / "fresh"))
    office.release(second)
    assert office.labels[-1] == office.labels[-2]


def test_a_release_that_another_overtakes_is_not_written(office, tmp_path, monkeypatch):
    first, second = months(4, count=2)
    look = sitr.release.last_look

    def meanwhile(*arguments):
        monkeypatch.setattr(sitr.release, "last_look", look)
        (tmp_path / "other").mkdir()
        Office(tmp_path / "other").release(first)

    monkeypatch.setattr(sitr.release, "last_look", meanwhile)
    with pytest.raises(InputError, match="while this one ran"):
        office.release(second)
    assert not office.path.exists() and len(register.entries()) == 1


def test_what_cannot_be_known_of_older_releases_is_said_once(office, tmp_path):
    levels = json.dumps(dict.fromkeys(("sex", "age", "team", "floor")))
    with writing() as db:
        columns = "made_at, key_fingerprint, scope, levels"
        db.execute(
            f"INSERT INTO releases ({columns}) VALUES ('', ?, '', ?)", (KEY.fingerprint, levels)
        )

    def is_told(report):
        return "earlier_unknown" in [warning.code for warning in report.warnings]

    assert not is_told(release(table(1, names=("sex", "city")), tmp_path))
    first, second = months(4, count=2)
    assert [is_told(office.release(people)) for people in (first, first, second)] == [1, 0, 0]


def test_another_date_shift_for_the_same_people_is_warned_of(office):
    first, second = ([p | {"hired": "2020-03-17"} for p in month] for month in months(4, count=2))

    def is_told(people, days):
        report = office.release(people, roles={"hired": DATE}, max_shift_days=days)
        return "shift_changed" in [warning.code for warning in report.warnings]

    told = [is_told(first, 365), is_told(first, 90), is_told(second, 90), is_told(second[9:], 30)]
    assert told == [False, True, False, True]
