"""A streamed table gives what a held one does, however it is cut."""

import json
import os
import random
import stat
from concurrent.futures import BrokenExecutor, ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

import polars as pl
import pytest

from sitr import cores
from sitr.anonymization import output
from sitr.anonymization.engines import nothing, numbered, sampling, stores
from sitr.anonymization.engines.local import held, shards_of
from sitr.anonymization.engines.opening import open_table
from sitr.anonymization.engines.sampling import LOOKING
from sitr.anonymization.k_anonymity import frequencies
from sitr.anonymization.search import units
from sitr.classification import sampled
from sitr.classification.classify import classify
from sitr.classification.sampled import propose_for, resolve_table
from sitr.destination import Destination
from sitr.errors import InputError, ThresholdError
from sitr.language import Text
from sitr.plan.plan import Plan
from sitr.progress import CancelledError, Watcher, watched_by
from sitr.release import release
from sitr.source import Source
from sitr.tables import limits
from sitr.tables.read import ReadOptions
from sitr.ui.cli import commands
from sitr.ui.cli.estimate import estimating
from tests.helpers import (
    DATE,
    DIRECT,
    KEPT,
    KEY,
    LINKAGE,
    QUASI,
    columns,
    forget_releases,
    plan_fields,
    read_csv,
    smallest_group,
    treated,
)
from tests.large import ROLES, streaming, transactions


def run(path, fields, target):
    forget_releases()
    opened = open_table(path, ReadOptions(), target.parent)
    plan = resolve_table(Plan.from_dict(fields), opened.table)
    return opened.table, release([opened], plan, KEY, Destination(target))


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "work").mkdir()
    transactions().write_csv(tmp_path / "work" / "in.csv")
    return tmp_path / "work"


PROTECTED = {"protect": ["channel"], "thresholds": {"l": 2, "t": 0.3}}
CASES = {
    "in order": (ROLES, {"subject": "customer_id", "keep_order": True}, ".csv"),
    "l and t, to Parquet": (ROLES, {"subject": "customer_id", **PROTECTED}, ".parquet"),
    "subject dropped": (
        ROLES | {"customer_id": DIRECT},
        {"subject": "customer_id", "recoding": "global"},
        ".csv",
    ),
    "a person a row": (ROLES, {"subject": None}, ".xlsx"),
}


@pytest.mark.parametrize("case", CASES)
def test_the_bytes_and_the_measures_do_not_depend_on_the_shards(folder, monkeypatch, case):
    roles, settings, suffix = CASES[case]
    fields = plan_fields(roles, **settings)
    _, whole = run(folder / "in.csv", fields, folder / f"whole{suffix}")
    streaming(monkeypatch)
    # So that the spills take more than one pass.
    monkeypatch.setattr(stores, "_MOST_CUTS", 2 if case != "in order" else 128)
    table, cut = run(folder / "in.csv", fields, folder / f"cut{suffix}")
    assert table.shards >= 3 and table.batches.count >= 3
    assert (folder / f"cut{suffix}").read_bytes() == (folder / f"whole{suffix}").read_bytes()
    assert (cut.before, cut.after, cut.draft.cost) == (whole.before, whole.after, whole.draft.cost)
    assert cut.draft.cells_blanked == whole.draft.cells_blanked == {"time": 1}
    assert stat.S_IMODE((folder / f"cut{suffix}").stat().st_mode) == 0o600
    assert len(list(folder.iterdir())) == 3


def test_notes_lose_the_keys_and_names_that_lie_in_other_batches(folder, monkeypatch):
    data = columns(
        who=[f"K-{7000 + n % 300}" for n in range(600)],
        name=[""] * 300 + ["Zorbal Quenn"] + [""] * 299,
        note=["zorbal rang about K-7299"] + [""] * 599,
    )
    data.write_csv(folder / "in.csv")
    streaming(monkeypatch, shard_bytes=15_000, block_bytes=1_000)
    roles = {"who": LINKAGE, "name": {"role": DIRECT, "kind": "name"}, "note": "free_text"}
    run(folder / "in.csv", plan_fields(roles, subject="who", keep_order=True), folder / "out.csv")
    assert read_csv(folder / "out.csv")["note"][0] == "[NAME] rang about [CODE]"


def test_other_processes_make_the_same_pseudonyms(monkeypatch):
    data = columns(id=range(50))
    alone = treated(data, {"id": LINKAGE})
    monkeypatch.setattr(cores, "_workers", 2)
    monkeypatch.setattr("sitr.techniques.pseudonymize.TOKENS_WORTH_SHARING", 1)
    monkeypatch.setattr("sitr.techniques.pseudonymize._TOKENS_A_TASK", 7)
    assert treated(data, {"id": LINKAGE}) == alone


def test_all_threads_share_the_workers_and_a_killed_one_is_replaced(monkeypatch):
    def workers():
        return set(cores.on_all_cores(lambda task: os.getpid(), range(20), worth_it=True))

    monkeypatch.setattr(cores, "_workers", 2)
    cores._pool.cache_clear()
    with ThreadPoolExecutor(1) as thread:
        assert len(workers() | thread.submit(workers).result()) <= 2
    with pytest.raises(BrokenExecutor):
        list(cores.on_all_cores(os._exit, [1], worth_it=True))
    assert workers()


def test_a_spill_gives_back_its_room_as_it_is_read_for_the_last_time(tmp_path):
    def open_files():
        return sum(str(tmp_path) in os.path.realpath(fd) for fd in Path("/proc/self/fd").iterdir())

    batches = shards_of([columns(n=[n]) for n in range(20)], tmp_path)
    _, shards = batches.regrouped(lambda b: (None, [(int(b["n"][0]), b)]), nothing, 20, LOOKING)
    for _ in range(2):
        assert shards.total(len, sum, LOOKING) == 20 and open_files() > 1
    assert shards.for_the_last_time().total(len, sum, LOOKING) == 20
    assert open_files() == 0


@pytest.mark.parametrize("subject", ["customer_id", None])
def test_people_in_bundles_are_counted_one_by_one(folder, monkeypatch, subject):
    monkeypatch.setattr(units, "_MOST_SINGLES", 100)
    roles = ROLES | {"born": DIRECT}
    fields = plan_fields(roles, k=20, subject=subject, protect=["channel"], thresholds={"l": 3})
    run(folder / "in.csv", fields, folder / "out.csv")
    file = read_csv(folder / "out.csv")
    assert smallest_group(file, ["gender", "city"], subject or "transaction_id") >= 20
    assert smallest_group(file, ["gender", "city"], "channel") >= 3


def test_too_many_tuples_are_coarsened_first_and_the_user_is_told(folder, monkeypatch):
    monkeypatch.setattr(frequencies, "MOST_TUPLES", 200)
    fields = plan_fields(ROLES, subject=None, recoding="global", k=2)
    _, report = run(folder / "in.csv", fields, folder / "out.csv")
    assert "born" in report.draft.cost.coarsened_first and report.after.k >= 2
    assert "coarsened_first" in [warning.code for warning in report.warnings]
    assert not read_csv(folder / "out.csv")["born"].str.fullmatch(r"\d{4}").any()
    with pytest.raises(InputError, match="even at their coarsest"):
        run(folder / "in.csv", fields | {"protect": ["amount"]}, folder / "out.csv")


def test_a_folder_of_parts_gives_a_folder_with_the_rows_of_one_file(folder, monkeypatch):
    fields = plan_fields(ROLES, subject="customer_id")
    run(folder / "in.csv", fields, folder / "one.csv")
    for (channel,), rows in transactions().reverse().group_by("channel"):
        (part := folder / "in" / f"channel={channel}").mkdir(parents=True)
        rows.drop("channel").write_parquet(part / "part-0.parquet")
    (folder / "in" / "_SUCCESS").touch()
    (folder / "in" / "part-1.csv").touch()
    streaming(monkeypatch)
    run(folder / "in", fields, folder / "out")
    parts = pl.read_parquet(folder / "out").fill_null("").select(pl.all().replace("=web", "'=web"))
    assert len(list((folder / "out").iterdir())) >= 3
    assert sorted(parts.rows()) == sorted(map(tuple, read_csv(folder / "one.csv").to_numpy()))
    with pytest.raises(InputError, match="not an empty folder"):
        run(folder / "in", fields, folder / "out")
    (folder / "in" / "part-1.csv").write_text("a,b\nx,y\n")
    with pytest.raises(InputError, match=r"in/part-1\.csv has other columns"):
        run(folder / "in", fields, folder / "other")


def test_an_identifier_in_the_last_row_stops_the_run_and_leaves_nothing(folder, monkeypatch):
    data = transactions()
    data[-1, "channel"] = "call 0551234567"
    data.write_csv(folder / "in.csv")
    streaming(monkeypatch)
    with pytest.raises(ThresholdError, match="channel holds a phone number"):
        run(folder / "in.csv", plan_fields(ROLES, subject="customer_id"), folder / "out.csv")
    assert [path.name for path in folder.iterdir()] == ["in.csv"]


def test_it_is_the_file_on_disk_that_is_verified(folder, monkeypatch):
    honest = output.assembled

    def tampered(parts, names, path, suffix, types):
        extents = honest(parts, names, path, suffix, types)
        before, _, after = path.read_bytes().rpartition(b",F,")
        path.write_bytes(before + b",X," + after)
        return extents

    monkeypatch.setattr(output, "assembled", tampered)
    streaming(monkeypatch)
    with pytest.raises(ThresholdError, match=r"failed its own check.* k is 1"):
        run(folder / "in.csv", plan_fields(ROLES, subject="customer_id"), folder / "out.csv")
    assert [path.name for path in folder.iterdir()] == ["in.csv"]


def test_cancelling_while_writing_leaves_nothing(folder, monkeypatch):
    shares, modes = [], set()

    def on_stage(stage, done):
        shares.append(done)
        if done > 0.82:
            modes.update(stat.S_IMODE(path.stat().st_mode) for path in folder.glob(".sitr-*"))
            watcher.cancel.set()

    watcher = Watcher(on_stage)
    streaming(monkeypatch)
    with watched_by(watcher), pytest.raises(CancelledError):
        run(folder / "in.csv", plan_fields(ROLES, subject="customer_id"), folder / "out.csv")
    assert len(set(shares)) > 10 and modes == {0o600, 0o700}
    assert [path.name for path in folder.iterdir()] == ["in.csv"]


def test_a_file_that_changes_between_passes_is_refused(folder, monkeypatch):
    streaming(monkeypatch)
    opened = open_table(folder / "in.csv", ReadOptions(), folder)
    plan = resolve_table(Plan.from_dict(plan_fields(ROLES, subject=None)), opened.table)
    transactions().head(900).write_csv(folder / "in.csv")
    with pytest.raises(InputError, match="changed while"):
        release([opened], plan, KEY, Destination(folder / "out.csv"))


def test_check_streams_too(folder, monkeypatch, capsys):
    fields = plan_fields(ROLES, subject="customer_id", **PROTECTED)
    _, report = run(folder / "in.csv", fields, folder / "out.csv")
    (folder / "plan.json").write_text(json.dumps(fields))
    streaming(monkeypatch)
    commands.check([folder / "out.csv"], folder / "plan.json")
    measures = json.loads(capsys.readouterr().out)
    assert [measures[name] for name in ("k", "l", "people")] == [
        report.after.k,
        report.after.l,
        report.after.people,
    ]


def test_the_chat_points_a_file_that_it_cannot_hold_to_the_commands(folder, monkeypatch):
    monkeypatch.setattr(limits, "CHAT_BYTES", 10_000)
    with pytest.raises(InputError, match="sitr classify FILE"):
        Source.read(folder / "in.csv")


def test_a_sample_misses_neither_the_subject_nor_one_telling_row(monkeypatch):
    monkeypatch.setattr(sampling, "MOST_SAMPLED", 400)
    monkeypatch.setattr(sampled, "_MANY_VALUES", 50)
    draw, people = random.Random(0), range(3_000)
    data = columns(
        ref=[f"R{10_000 + person}" for person in people] * 2,
        age=[draw.randint(18, 80) for _ in people] * 2,
        city=draw.choices(["Riyadh", "Jeddah", "Abha", "Tabuk", "Hail"], k=6_000),
        day=[f"{draw.randint(1, 12):02}/{draw.randint(1, 12):02}/2024" for _ in range(6_000)],
        status=["open", "closed"] * 3_000,
    )
    data[5_999, "day"], data[5_998, "status"] = "04/13/2024", "sara@example.com"
    roles = {"ref": LINKAGE, "age": QUASI, "city": KEPT, "day": DATE, "status": KEPT}
    resolved = resolve_table(Plan.from_dict(plan_fields(roles)), held(data))
    proposed = propose_for(held(data), classify).plan
    for plan in (resolved, proposed):
        assert (plan.subject, plan.columns["day"].date_order) == ("ref", "mdy")
    assert (proposed.columns["status"].role, proposed.columns["city"].role) == ("free_text", KEPT)


def test_the_subject_is_chosen_from_the_same_rows_without_a_second_reading(folder, monkeypatch):
    monkeypatch.setattr(sampling, "MOST_SAMPLED", 100)
    monkeypatch.setattr(sampled, "_MANY_VALUES", 10)
    plan, data = Plan.from_dict(plan_fields(ROLES)), transactions()
    keys = [name for name, role in ROLES.items() if role in (DIRECT, LINKAGE)]
    streaming(monkeypatch)
    table = open_table(folder / "in.csv", ReadOptions(), folder, keys=[*keys, "absent"]).table
    for key, rows in table.by_value.items():
        assert rows.equals(sampling.of_some_values(numbered(data), key, data.height))
    unread = replace(table, batches=None)
    columns = resolve_table(plan, held(data)).columns
    assert sampled.subject_of(unread, sampling.spread(table), columns) == "customer_id"


def test_progress_comes_with_an_estimate_and_only_when_the_work_is_long(capsys):
    times = iter([0, 1, 30, 31, 600])
    watcher = estimating(lambda: next(times))
    for done in (0.1, 0.5, 0.6, 0.75):
        watcher.on_stage(Text("Working", "عمل"), done)
    assert capsys.readouterr().err.splitlines() == [
        "Working: 50% done, about 30 seconds left.",
        "Working: 75% done, about 3 minutes left.",
    ]
