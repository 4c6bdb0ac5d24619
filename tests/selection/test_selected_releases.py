"""Releases of some rows: the sample, linked files, large tables, and what must not weaken."""

import json
import random

import pandas as pd
import pytest

import sitr
from sitr.errors import InputError, ThresholdError
from sitr.plan.conditions import Selection
from sitr.report.render import render_report
from tests.helpers import (
    DIRECT,
    KEPT,
    KEY,
    LINKAGE,
    OTHER_KEY,
    QUASI,
    columns,
    forget_releases,
    plan_fields,
    planned,
    read_csv,
    rehearsed,
    released,
    smallest_group,
    treated,
)
from tests.large import ROLES, command, streaming, transactions, write_bank
from tests.service.people import files_holding


def where(*conditions):
    return [each.model_dump() for each in Selection.of(conditions, None).rows]


def sampled(numbers, share, key=KEY, **settings):
    data = columns(
        id=[f"C-{n:04}" if row % 5 else f"c {n}" for row, n in enumerate(numbers)], n=numbers
    )
    roles = {"id": {"role": LINKAGE, "key_format": "a-0000"}, "n": KEPT}
    return sorted(map(int, treated(data, roles, key, subject="id", sample=share, **settings)["n"]))


def test_a_sample_holds_whole_people_and_the_same_ones_every_month():
    january = random.Random(0).choices(range(1_000), k=3_000)
    tenth, half = sampled(january, 0.1), sampled(january, 0.5)
    assert tenth == sorted(n for n in january if n in set(tenth))
    assert 65 < len({*tenth}) < 125 and 430 < len({*half}) < 520 and {*tenth} < {*half}
    february = sampled(range(1_500, 499, -1), 0.1, scope="another")
    assert {n for n in february if n in january} == {n for n in tenth if n >= 500}
    assert len({*tenth} & {*sampled(january, 0.1, OTHER_KEY)}) < 25
    with pytest.raises(InputError, match="holds no one"):
        sampled([1, 2], 1e-6)


@pytest.mark.parametrize("subject", [None, "id"])
def test_rows_of_no_one_are_sampled_one_by_one_wherever_they_stand(subject):
    cells = [f"v{n % 4}" for n in range(2_000)]
    found = [
        sorted(
            treated(
                columns(id=[""] * 2_000, v=each),
                {"id": DIRECT, "v": KEPT},
                subject=subject,
                sample=0.2,
            )["v"]
        )
        for each in (cells, sorted(cells))
    ]
    assert found[0] == found[1]
    assert all(70 < found[0].count(value) < 130 for value in set(cells))


def test_k_is_counted_on_the_rows_that_remain():
    data = columns(sex=["F", "M"] * 10, fee=range(20))
    with pytest.raises(ThresholdError, match=r"only 4 people.*conditions and the sample"):
        rehearsed(data, {"sex": QUASI, "fee": KEPT}, subject=None, rows=where("fee < 4"))


def test_other_conditions_than_an_earlier_release_had_are_warned_of(tmp_path):
    data = columns(staff_id=[f"E-{n:04}" for n in range(60)], age=[20 + n // 2 for n in range(60)])

    def warns(rows, *conditions):
        roles = {"staff_id": LINKAGE, "age": QUASI}
        plan = planned(rows, roles, subject="staff_id", rows=where(*conditions))
        report = released(rows, plan, tmp_path / "out.csv")
        return "conditions_changed" in [warning.code for warning in report.warnings]

    assert not warns(data, "age > 20") and not warns(data[:-10], "age > 20")
    assert warns(data, "age > 32")


def anonymized(folder, name, files, *options):
    forget_releases()
    output, report = folder / name, folder / "report.json"
    command(
        "anonymize",
        *files,
        "--plan",
        folder / "plan.json",
        "-o",
        output,
        "--report",
        report,
        *options,
    )
    paths = sorted(output.iterdir()) if output.is_dir() else [output]
    return [path.read_bytes() for path in paths], json.loads(report.read_text())


@pytest.mark.parametrize(("keep_order", "subject"), [(True, "customer_id"), (False, None)])
def test_a_streamed_table_gives_what_a_held_one_does(tmp_path, monkeypatch, keep_order, subject):
    data = transactions(600).sort("time")
    data.write_csv(tmp_path / "in.csv")
    fields = plan_fields(ROLES, subject=subject, keep_order=keep_order, rows=where("time >= 2024"))
    (tmp_path / "plan.json").write_text(json.dumps(fields))
    options = [tmp_path / "in.csv"], "--where", "amount > 100", "--sample", "60%"
    held, report = anonymized(tmp_path, "held.csv", *options)
    streaming(monkeypatch, shard_bytes=70_000, block_bytes=20_000)
    streamed, again = anonymized(tmp_path, "streamed.csv", *options)
    assert streamed == held
    meeting = sum(
        r["time"][:4] in ("2024", "2025") and float(r["amount"]) > 100 for r in data.to_dicts()
    )
    for each in (report, again):
        assert each["rows_filtered"] == 600 - meeting
        assert each["rows_sampled_out"] == meeting - each["measures_before"]["rows"] > 0
        assert each["rows_dropped"] == each["measures_before"]["rows"] - each["measures"]["rows"]
    assert "sampled" in [warning["code"] for warning in again["warnings"]]
    key = subject or "transaction_id"
    assert smallest_group(read_csv(tmp_path / "held.csv"), ["born", "gender", "city"], key) >= 5
    page = render_report(report, ".html", "en").decode()
    assert "Rows filtered out by the conditions" in page and "Rows outside the sample" in page


@pytest.mark.parametrize(
    ("options", "by_customer", "by_account", "by_payment"),
    [
        (["--where", "age >= 40"], lambda row: int(row.age) >= 40, None, None),
        (["--where", "product != saving"], None, lambda row: row.product != "saving", None),
        (["--where", "amount < 60"], None, None, lambda row: int(row.amount) < 60),
    ],
)
def test_linked_files_keep_no_row_of_someone_left_out_and_no_orphan(
    tmp_path, monkeypatch, options, by_customer, by_account, by_payment
):
    files = write_bank(tmp_path, people=50)
    fields = json.loads((tmp_path / "plan.json").read_text()) | {"thresholds": {"k": 1}}
    (tmp_path / "plan.json").write_text(json.dumps(fields))
    customers, accounts, payments = (list(read_csv(file).itertuples()) for file in files)
    had_accounts = {row.customer_id for row in accounts}
    people = {row.id for row in filter(by_customer, customers)}
    owners = {
        r.account_id.lower(): r.customer_id
        for r in filter(by_account, accounts)
        if r.customer_id in people
    }
    payments = [row for row in filter(by_payment, payments) if row.account_id in owners]
    if by_account:
        people -= had_accounts - {*owners.values()}
    if by_payment:
        people = {owners[row.account_id] for row in payments}

    held, _ = anonymized(tmp_path, "held", files, *options)
    out = {
        name: read_csv(tmp_path / "held" / f"{name}.csv")
        for name in ("customers", "accounts", "transactions")
    }
    assert sorted(out["transactions"].amount) == sorted(row.amount for row in payments)
    assert len(out["customers"]) == len(people)
    assert len(out["accounts"]) == sum(owner in people for owner in owners.values())
    assert {*out["transactions"].account_id} <= {*out["accounts"].account_id}
    assert {*out["accounts"].customer_id} <= {*out["customers"].id}
    if by_account:
        streaming(monkeypatch, shard_bytes=40_000, block_bytes=8_000)
        assert anonymized(tmp_path, "streamed", files, *options)[0] == held


def test_linked_files_are_sampled_by_person(tmp_path):
    _, report = anonymized(tmp_path, "out", write_bank(tmp_path), "--sample", "0.5")
    customers, accounts, payments = (
        read_csv(tmp_path / "out" / f"{n}.csv") for n in ("customers", "accounts", "transactions")
    )
    assert 40 < len(customers) < 80 and {*accounts.customer_id} <= {*customers.id}
    assert sorted(payments.account_id) == sorted([*accounts.account_id] * 3)
    assert "ownerless_left_out" in [warning["code"] for warning in report["warnings"]]


def test_kept_columns_of_a_frame_stay_with_their_rows():
    frame = pd.DataFrame(
        {"id": [f"C-{n}" for n in range(200)], "n": range(200), "twice": range(0, 400, 2)},
        index=range(900, 700, -1),
    )
    roles = {"id": LINKAGE, "n": KEPT, "twice": {"role": KEPT, "round_to": 1}}
    out = sitr.anonymize(frame, plan_fields(roles, rows=where("n >= 50"), sample=0.5))
    assert out.n.dtype == frame.n.dtype and out.n.min() >= 50 and 50 < len(out) < 100
    assert list(out.twice.astype(int)) == list(2 * out.n)
    plan = sitr.classify(frame, rows=["n < 9"], sample=0.5)
    assert (plan["rows"], plan["sample"]) == (where("n < 9"), 0.5)


def test_notes_lose_the_keys_and_names_that_only_rows_left_out_hold():
    data = columns(
        id=["zq81", "zq81", "kx77"],
        payee=["Vornik Teslow", "", ""],
        sent=["no", "yes", "no"],
        note=["", "paid vornik teslow for kx77", ""],
    )
    roles = {
        "id": {"role": LINKAGE, "kind": "person_key"},
        "payee": {"role": DIRECT, "kind": "name"},
        "sent": KEPT,
        "note": "free_text",
    }
    (note,) = treated(data, roles, subject="id", rows=where("sent = yes"))["note"]
    assert note == treated(data, roles, subject="id")["note"][1]
    assert "vornik" not in note and "kx77" not in note


def test_rows_left_out_still_show_how_numbers_are_written():
    data = columns(weight=["1,250", "1,750", "0,5", "2,25"], sent=["yes", "yes", "no", "no"])
    roles = {"weight": {"role": QUASI, "kind": "amount", "level": "bands of 1"}, "sent": KEPT}
    found = treated(data, roles, k=1, subject=None, rows=where("sent = yes"))
    assert found["weight"] == ["[1, 2)"] * 2


def test_identifiers_in_a_condition_are_stored_nowhere_and_the_saved_plan_runs(tmp_path, sitr_home):
    ids = [f"10{n:08}" for n in range(12_345_600, 12_345_630)]
    columns(national_id=ids, fee=range(30)).write_csv(tmp_path / "in.csv")
    (tmp_path / "plan.json").write_text(
        json.dumps(plan_fields({"national_id": DIRECT, "fee": KEPT}))
    )
    (papers := tmp_path / "papers").mkdir()
    run = ("anonymize", tmp_path / "in.csv", "-o", tmp_path / "out.csv")
    condition = f"national_id not in {ids[0]}, {ids[1]}, 1099999999"
    written = "--report", papers / "report.html", "--save-plan", papers / "plan.json"
    said = command(*run, "--plan", tmp_path / "plan.json", "--where", condition, *written).stderr
    assert "3 sealed value(s)" in said and "1 of the sealed values" in said and ids[0] not in said
    assert files_holding([*ids[:2], "1099999999"], papers, sitr_home) == []
    first = read_csv(tmp_path / "out.csv")
    command(*run, "--plan", papers / "plan.json")
    assert read_csv(tmp_path / "out.csv").equals(first) and sorted(map(int, first.fee)) == [
        *range(2, 30)
    ]
    rows = json.loads((papers / "plan.json").read_text())["rows"]
    with pytest.raises(InputError, match="sealed under the key"):
        rehearsed(
            columns(national_id=ids, fee=range(30)), {"national_id": DIRECT, "fee": KEPT}, rows=rows
        )
