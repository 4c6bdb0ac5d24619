"""Several files in one release, judged by joining the written files with pandas."""

import json

import pandas as pd
import polars as pl
import pytest

from sitr.errors import InputError, ThresholdError
from tests.helpers import DIRECT, KEPT, columns, forget_releases, read_csv
from tests.large import command, streaming, write_bank

NAMES = ("customers", "accounts", "transactions")


@pytest.fixture
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "key").write_text(bytes(range(32)).hex())
    (tmp_path / "key").chmod(0o600)
    return write_bank(tmp_path)


def anonymize(files, output="out", /, *options, **changes):
    forget_releases()
    plan = json.loads((files[0].parent / "plan.json").read_text())
    plan |= changes | {"columns": plan["columns"] | changes.get("columns", {})}
    (files[0].parent / "run.json").write_text(json.dumps(plan))
    return command(
        "anonymize", *files, "--plan", "run.json", "-o", output, "--key-file", "key", *options
    )


def read(folder):
    customers, accounts, payments = (read_csv(f"{folder}/{name}.csv") for name in NAMES)
    return customers.rename(columns={"id": "customer_id"}), accounts, payments


def rewrite(path, change):
    change(pl.read_csv(path, infer_schema=False)).write_csv(path)


@pytest.mark.parametrize("recoding", ["local", "global"])
def test_joins_survive_dates_move_together_and_k_holds_across_the_files(files, recoding):
    run = anonymize(files, "out", "--report", "report.json", recoding=recoding)
    customers, accounts, payments = read("out")
    assert list(read_csv("out/customers.csv")) == ["id", "age", "city"]
    assert list(payments) == ["transaction_id", "account_id", "time", "city", "amount"]

    # No one is in one file and missing from another, and the two without an account are gone.
    assert set(customers["customer_id"]) == set(accounts["customer_id"])
    assert set(accounts["account_id"]) == set(payments["account_id"])
    assert 100 < len(customers) <= 118 and len(payments) == 3 * len(accounts)

    people = customers.merge(accounts, on="customer_id")
    assert people.groupby("customer_id")["product"].nunique().max() == 1
    k = people.groupby(["age", "city", "product"])["customer_id"].nunique().min()
    report = json.loads((files[0].parent / "report.json").read_text())
    assert k == report["measures"]["k"] >= 5 and report["measures"]["people"] == len(customers)
    assert list(report["loss_by_column"]) == ["product", "age", "customers.city"]
    assert "In 1 row(s) of transactions, account_id leads to no customer_id" in run.stderr

    _, were, paid = read(".")
    before = paid.assign(account_id=paid["account_id"].str.upper()).merge(were, on="account_id")
    both = payments.merge(accounts, on="account_id").merge(before, on="amount")
    moves = [
        pd.to_datetime(both[f"{name}_x"]) - pd.to_datetime(both[f"{name}_y"])
        for name in ("time", "opened")
    ]
    assert moves[0].equals(moves[1]) and moves[0].abs().min().days >= 1
    assert moves[0].groupby(both["customer_id_y"]).nunique().max() == 1


def test_neither_shards_nor_the_order_of_the_files_change_a_byte(files, monkeypatch):
    protected = {"protect": ["city"], "thresholds": {"l": 2}}
    anonymize(files, "whole", **protected)
    streaming(monkeypatch, shard_bytes=50_000, block_bytes=4_000)
    anonymize(files[::-1], "cut", **protected)
    for file in files:
        whole, cut = (file.parent / folder / file.name for folder in ("whole", "cut"))
        assert whole.read_bytes() == cut.read_bytes()


def test_check_joins_the_files_and_sees_what_neither_shows_alone(files):
    anonymize(files, "out", "--save-plan", "saved.json")
    released = [f"out/{file.name}" for file in files]
    measures = json.loads(command("check", *released, "--plan", "run.json").stdout)
    assert measures["k"] >= 5 and measures["people"] == len(read("out")[0])
    someone = pl.col("customer_id") == pl.col("customer_id").first()
    rewrite(released[1], lambda rows: rows.filter(~someone))
    with pytest.raises(ThresholdError, match="k is 1"):
        command("check", *released, "--plan", "saved.json")


def test_a_saved_plan_repeats_the_release_and_warns_under_another_key(files):
    anonymize(files, "first", "--save-plan", "saved.json", recoding="global")
    again = ("anonymize", *files, "--plan", "saved.json", "-o")
    assert "another key" not in command(*again, "second", "--key-file", "key").stderr
    assert all(map(pd.DataFrame.equals, read("first"), read("second")))
    assert "joins with them will break" in command(*again, "third").stderr


def test_the_files_may_be_of_any_format_and_the_subject_may_be_dropped(files):
    pl.read_csv(files[1], infer_schema=False).write_parquet("accounts.parquet")
    (folder := files[0].parent / "transactions").mkdir()
    files[2].rename(folder / "part-0.csv")
    anonymize([files[0], "accounts.parquet", folder], columns={"customer_id": {"role": DIRECT}})
    accounts = pl.read_parquet("out/accounts.parquet")
    assert accounts.columns == ["account_id", "product", "opened"]
    assert set(read_csv("out/transactions/part-00000.csv")["account_id"]) == set(accounts[:, 0])


def test_classify_links_the_files_and_keeps_their_other_columns_apart(files):
    printed = command("classify", *files, "--model", "none").stdout
    plan = json.loads(printed)
    assert plan["subject"] == "customer_id"
    assert plan["files"] == {
        "customers": {"rename": {"id": "customer_id"}},
        "transactions": {"through": "account_id"},
    }
    roles = {name: column["role"] for name, column in plan["columns"].items()}
    assert (roles["customers.city"], roles["transactions.city"]) == ("quasi_identifier", KEPT)
    assert roles["account_id"] == roles["customer_id"] == "linkage_identifier"
    (files[0].parent / "plan.json").write_text(printed)
    anonymize(files)
    customers, accounts, _ = read("out")
    assert set(accounts["customer_id"]) <= set(customers["customer_id"])


def test_a_note_loses_the_name_that_another_file_holds(files):
    rewrite(files[0], lambda rows: rows.with_columns(name=pl.lit("Zorbal Quenn")))
    rewrite(files[2], lambda rows: rows.with_columns(city=pl.lit("zorbal rang")).head(300))
    anonymize(files, columns={"city": {"role": "free_text"}})
    assert set(read("out")[2]["city"]) == {"[NAME] rang"}


def joint(rows):
    return pl.concat([rows, rows.head(1).with_columns(customer_id=pl.lit("C-1001"))])


@pytest.mark.parametrize(
    ("change", "settings", "message"),
    [
        (joint, {}, r"1 value\(s\) of account_id belong to more than one customer_id"),
        (lambda rows: rows.head(10), {}, "409 of the 439 rows of transactions leads to no"),
        (lambda rows: rows.drop("opened"), {}, "columns that the file lacks: opened"),
        (None, {"subject": None}, "Several files need a subject"),
        (None, {"files": {}, "columns": {"id": {"role": DIRECT}}}, "whose the rows of customers"),
        (None, {"files": {"loans": {}}}, "names loans, but the files given are accounts, "),
        (None, {"files": {"accounts": {"through": "x"}}}, "files.accounts names 'x'"),
        (None, {"files": {"customers": {"rename": {"id": "age"}}}}, "Both id and age"),
    ],
)
def test_files_that_cannot_be_linked_are_refused(files, change, settings, message):
    if change:
        rewrite(files[1], change)
    with pytest.raises(InputError, match=message):
        anonymize(files, **settings)
    assert not list(files[0].parent.glob("*out*")) + list(files[0].parent.glob(".sitr-*"))


def test_two_files_of_one_name_are_refused(files):
    with pytest.raises(InputError, match="Two of the files are called customers"):
        anonymize([*files, "elsewhere/Customers.parquet"])


@pytest.mark.parametrize(("own", "other"), [("Id", "PATIENT"), ("mrn", "patient_no")])
def test_a_key_links_the_files_under_whatever_header(tmp_path, own, other):
    keys = [f"{n:04x}-77ab-{7 * n:04}" for n in range(20)]
    patients, visits = tmp_path / "patients.csv", tmp_path / "encounters.csv"
    columns(**{own: keys}, GENDER="MF" * 10).write_csv(patients)
    columns(Id=[f"E{n:05}" for n in range(60)], **{other: keys * 3}).write_csv(visits)
    plan = json.loads(command("classify", patients, visits, "--model", "none").stdout)
    renamed = [name for file in plan["files"].values() for name in file.get("rename", {}).items()]
    assert [{*pair} for pair in renamed] == [{own, other}] and plan["subject"] in (own, other)
