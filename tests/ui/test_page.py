"""The page, in a real browser, with a real model.

SITR_TEST_MODEL names another model, and SITR_SCREENSHOTS a folder for pictures of each step.
"""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path
from urllib.parse import urlsplit

import httpx
import pytest
from playwright.sync_api import expect, sync_playwright

from tests.helpers import FRAUD, SAMPLES, read_csv, smallest_group

PATIENCE_MS = 180_000
expect.set_options(timeout=PATIENCE_MS)


@pytest.fixture(scope="module")
def chromium():
    names = ("chromium", "chromium-browser", "google-chrome")
    path = next(filter(None, map(shutil.which, names)), None)
    if path is None:
        pytest.skip("Chromium is not on PATH")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=path)
        yield browser
        browser.close()


@pytest.fixture(scope="module")
def address(real_model, tmp_path_factory):
    home = tmp_path_factory.mktemp("served") / "home"
    command = [sys.executable, "-m", "sitr", "--port", "0", "--model", str(real_model)]
    environment = os.environ | {"SITR_HOME": str(home)}
    with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, text=True) as server:
        try:
            yield re.search(r"http://\S+", server.stdout.readline())[0]
        finally:
            server.terminate()
    assert not list((home / "uploads").iterdir()), "uploads must not outlive the server"


@pytest.fixture
def page(chromium, address):
    context = chromium.new_context(viewport={"width": 1366, "height": 800})
    page = context.new_page()
    page.set_default_timeout(PATIENCE_MS)
    hosts = set()
    page.on("request", lambda request: hosts.add(urlsplit(request.url).hostname))
    page.goto(address)
    yield page
    context.close()
    assert hosts <= {"127.0.0.1", None}


def upload(page, path):
    with page.expect_file_chooser() as chooser:
        page.get_by_role("button", name="Upload a file").click()
    chooser.value.set_files(path)


def say(page, message):
    box = page.get_by_label("Message", exact=True)
    box.fill(message)
    box.press("Enter")


def last_reply(page):
    return page.locator("#chat [data-testid=bot]").last


def expect_phase(page, phase):
    expect(page.locator("#phase [aria-current]")).to_have_text(phase)


def download(page, label):
    with page.expect_download() as started:
        page.get_by_role("button", name=label, exact=True).click()
    return started.value.path()


def picture(page, name):
    if folder := os.environ.get("SITR_SCREENSHOTS"):
        page.wait_for_timeout(700)
        page.screenshot(path=Path(folder) / f"{name}.png")


def test_a_newcomer_chats_a_csv_into_a_file_where_k_is_10(page):
    expect(page.get_by_role("button", name="Approve")).to_be_disabled()
    picture(page, "1-start")
    upload(page, FRAUD)
    expect_phase(page, "Proposed")
    expect(page.locator("#plan tr", has_text="Saudi IBANs")).to_contain_text("removed")
    picture(page, "2-proposed")

    say(page, "increase k to 10")
    expect(last_reply(page)).to_contain_text("k is now 10")
    expect(page.locator("#plan")).to_contain_text("k = 10")
    picture(page, "3-changed")

    say(page, "why is the IBAN removed?")
    expect(last_reply(page)).to_contain_text("PDPL Art. 11")
    expect(page.get_by_role("button", name="Download the data")).to_be_hidden()
    picture(page, "4-why")

    say(page, "yes, proceed")
    expect_phase(page, "Completed")
    picture(page, "5-completed")
    released = read_csv(download(page, "Download the data"))
    assert smallest_group(released, ["age", "gender", "city"], "customer_id") >= 10
    assert not {"iban", "national_id", "full_name", "card_number"} & set(released)
    assert json.loads(download(page, "Report").read_text())["measures"]["k"] >= 10


def test_a_sample_can_be_approved_with_the_button(page):
    page.get_by_label("Sample").click()
    page.get_by_role("option", name="edge_cases.csv").click()
    expect_phase(page, "Proposed")
    expect(last_reply(page).locator("[dir=rtl]")).to_contain_text("أقترح")
    picture(page, "6-arabic")
    page.get_by_role("button", name="Approve").click()
    expect_phase(page, "Completed")
    released = read_csv(download(page, "Download the data"))
    assert "الاسم" in read_csv(SAMPLES / "edge_cases.csv")
    assert "الاسم" not in released


def test_a_bad_file_is_explained_and_headers_stay_text(page, tmp_path):
    (tmp_path / "empty.csv").write_text("\n")
    upload(page, tmp_path / "empty.csv")
    expect(last_reply(page)).to_contain_text("empty.csv is empty")

    headers = ["<img src=x>", "![a](b)", "**bold**", "${1+1}", "{{value}}"]
    (tmp_path / "odd.csv").write_text(",".join(headers) + "\n" + "a,b,c,d,e\n" * 6)
    upload(page, tmp_path / "odd.csv")
    expect_phase(page, "Proposed")
    for header in headers:
        expect(last_reply(page)).to_contain_text(header)
        expect(page.locator("#plan")).to_contain_text(header)
    assert page.locator("#chat [data-testid=bot] img, #plan img").count() == 0


def test_the_server_answers_only_with_the_token(address):
    root = address.partition("/?")[0]
    with httpx.Client(trust_env=False, timeout=60) as client:
        for path in ("/", "/config", "/gradio_api/info", "/?token=wrong"):
            assert client.get(root + path).status_code == 401
        assert client.post(root + "/gradio_api/upload").status_code == 401
        answer = client.get(address, follow_redirects=True)
        assert answer.status_code == 200
        assert "default-src 'self'" in answer.headers["content-security-policy"]
        assert client.get(f"{root}/gradio_api/file={root}/config").status_code == 403
        assert client.get(root + "/config", headers={"Origin": "null"}).status_code == 403
