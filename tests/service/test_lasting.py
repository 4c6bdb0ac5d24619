"""Conversations are listed and reopened, and leave nothing when they are deleted or expire."""

import json
import os
import shutil
import stat
import tempfile

import pytest

from sitr.agent.conversation import Agent
from sitr.errors import InputError
from sitr.service import Service
from sitr.service.intake import harmless_name
from sitr.service.session import DOWNLOADS
from sitr.store import conversations
from sitr.store.database import writing
from sitr.store.home import NotFoundError, conversation_folder
from sitr.store.keys import load_key
from sitr.store.uploads import new_upload_folder, process_folder
from tests.helpers import read_csv
from tests.service.people import actions, files_holding, planted, released_by, set_k

LONG_AGO = "2020-01-01T00:00:00+00:00"


def test_a_conversation_is_listed_and_goes_on_after_a_restart(session, people):
    first = session.upload(people)
    changed = session.press(first.conversation, set_k(3))
    people.unlink()

    later = Service(Agent(None)).session()
    (listed,) = later.conversations()
    assert (listed.id, listed.title, listed.phase) == (
        first.conversation,
        "people.csv",
        "DISCUSSING",
    )
    assert (listed.expires_at - listed.changed_at).days == 30
    reopened = later.reopen(listed.id)
    assert (reopened.transcript, reopened.plan) == (changed.transcript, changed.plan)
    assert later.approve(listed.id, reopened.plan.digest).phase == "COMPLETED"


def test_identifiers_are_in_the_upload_alone_and_go_with_it(
    session, people, sitr_home, tmp_path, monkeypatch
):
    (temporary := tmp_path / "tmp").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(temporary))
    person = read_csv(people).iloc[0]
    name = f"{person.full_name} {person.national_id}.csv"
    usual_mask = os.umask(0)
    try:
        with process_folder() as uploads:
            sent = shutil.copy(people, new_upload_folder(uploads, session.account) / name)
            talk = session.upload(sent, name).conversation
            assert not list(uploads.rglob("*.csv"))
        session.send(talk, f"is {person.full_name}, {person.iban}, {person.phone_number} safe?")
        session.approve(talk, session.send(talk, "set k to 3").plan.digest)
        for what in DOWNLOADS:
            assert session.download(talk, what).stat().st_size
        session.export_audit(), session.export_register(), session.release_paper(1, "report.html")
    finally:
        os.umask(usual_mask)

    upload, key = conversation_folder(talk) / "upload" / "table.csv", load_key().secret
    assert files_holding(planted(people), sitr_home, temporary) == [upload]
    assert files_holding([key, key.hex()], sitr_home, temporary) == [sitr_home / "key"]
    modes = {path: stat.S_IMODE(path.stat().st_mode) for path in (sitr_home, *sitr_home.rglob("*"))}
    assert not [path for path, mode in modes.items() if mode & 0o077]

    pseudonyms = set(read_csv(session.download(talk, "data")).customer_id)
    session.delete(talk)
    assert not files_holding(planted(people) | pseudonyms, sitr_home, temporary)
    assert not list(sitr_home.rglob(f"*{talk}*")) and not session.conversations()
    with pytest.raises(NotFoundError):
        session.reopen(talk)
    assert not conversation_folder(talk).exists()


def test_an_old_conversation_expires_and_its_release_stays(service, session, people, sitr_home):
    old, recent = released_by(session, people), session.upload(people, "recent.csv")
    plan = session.download(old.conversation, "plan").read_bytes()
    with writing() as db:
        conversations.note(db, old.conversation, changed_at=LONG_AGO)
    with pytest.raises(NotFoundError):
        session.download(old.conversation, "data")

    service.sweep()
    assert [found.id for found in conversations.listed()] == [recent.conversation]
    assert not conversation_folder(old.conversation).exists() and actions()[-1] == "expiry"
    assert session.release_paper(1, "plan").read_bytes() == plan
    report = json.loads(session.release_paper(1, "report.json").read_bytes())
    assert report["measures"]["people"] == 30
    assert not files_holding(["people.csv", "people_anonymized"], sitr_home)


def test_a_folder_that_nobody_lists_expires_too(service, people):
    old, recent = (conversation_folder(Agent(None).start(people).conversation) for _ in range(2))
    for path in (old, *old.rglob("*")):
        os.utime(path, (0, 0))
    service.sweep()
    assert (old.exists(), recent.exists()) == (False, True)


@pytest.mark.parametrize("days", ["0", "-1", "soon", "nan", "1e9"])
def test_the_time_to_keep_must_be_a_number_of_days(service, days, monkeypatch):
    monkeypatch.setenv("SITR_KEEP_DAYS", days)
    with pytest.raises(InputError, match="SITR_KEEP_DAYS"):
        service.sweep()


@pytest.mark.parametrize(
    "name",
    [
        *("fraud_detection.csv", "claims 2025-03-31.xlsx", "Q1_2024_2025.parquet", "x.tsv"),
        *("export_20250331.csv", "عملاء الرياض.csv", "customers (2).csv", "payroll_202503.csv"),
    ],
)
def test_an_ordinary_file_name_is_kept(name):
    assert harmless_name(name) == name


@pytest.mark.parametrize(
    ("name", "kept"),
    [
        ("statement_1023456789.csv", "table.csv"),
        ("كشف ١٠٢٣٤٥٦٧٨٩.xlsx", "table.xlsx"),
        ("SA0380000000608010167519.csv", "table.csv"),
        ("mrn-48213.csv", "table.csv"),
        ("050 199 0112.csv", "table.csv"),
        ("2019031234.csv", "table.csv"),
        ("Fatimah_Alharbi_labs.csv", "table.csv"),
        ("labsOfAbdullah.csv", "table.csv"),
        ("كشف حساب محمد العتيبي.csv", "table.csv"),
        ("sara@example.com.csv", "table.csv"),
        ("../../key", "key"),
        ("C:\\exports\\<b>.csv", "_b_.csv"),
        ("..", "table"),
    ],
)
def test_a_file_name_that_could_identify_or_escape_is_not(name, kept):
    assert harmless_name(name) == kept
