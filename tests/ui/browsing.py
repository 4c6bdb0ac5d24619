"""A real server and a real browser, and what a user does in the page."""

import os
import re
import shutil
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect, sync_playwright

PATIENCE_MS = 120_000
expect.set_options(timeout=PATIENCE_MS)
# Chromium calls its maker whatever page it shows. This leaves it no name to look up.
_LOOPBACK_ONLY = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"


def chromium_path():
    names = ("chromium", "chromium-browser", "google-chrome")
    path = next(filter(None, map(shutil.which, names)), None)
    return path or pytest.skip("Chromium is not on PATH")


@contextmanager
def launched_chromium(*switches):
    path = chromium_path()
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=path, args=[_LOOPBACK_ONLY, *switches])
        yield browser
        browser.close()


@contextmanager
def served(*options, log=None, env=None):
    command = [sys.executable, "-m", "sitr", "serve", *map(str, options)]
    with subprocess.Popen(
        command, env=env, stdout=subprocess.PIPE, stderr=log, text=True
    ) as server:
        try:
            yield re.search(r"http\S+", server.stdout.readline())[0]
        finally:
            server.terminate()


class Server:
    def __init__(self, folder):
        self.home, self._pause, self._port = folder / "home", folder / "pause", 0
        self.start()

    def start(self):
        options = ["--port", str(self._port), "--model", "none", "--max-upload-mb", "1"]
        self._process = subprocess.Popen(
            [sys.executable, Path(__file__).with_name("pausing.py"), "serve", *options],
            env=os.environ | {"SITR_HOME": str(self.home)},
            stdout=subprocess.PIPE,
            text=True,
        )
        self.link = re.search(r"http://\S+", self._process.stdout.readline())[0]
        self.root, self._port = self.link.partition("?")[0], urlsplit(self.link).port

    def kill(self):
        with self._process:
            self._process.kill()

    @contextmanager
    def paused(self):
        self._pause.touch()
        try:
            yield
        finally:
            self._pause.unlink()


class Tab:
    """Each act returns once the page has nothing more to show for it."""

    def __init__(self, page):
        self.page = page
        self.reply = page.locator("#log .assistant").last
        self.state = page.locator("#phase [aria-current]")
        self.names = page.locator("#plan tbody th bdi")
        self.conversations = page.get_by_role("navigation")

    def settle(self):
        self.page.wait_for_selector("#sitr[data-settled=true]")
        if folder := os.environ.get("SITR_SCREENSHOTS"):
            self.page.screenshot(path=Path(folder, f"{time.time_ns()}.png"))
        return self

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    def field(self, label):
        return self.page.get_by_label(label, exact=True)

    def press(self, name):
        self.button(name).click()
        self.settle()

    def show(self, name):
        self.page.get_by_role("tab", name=name).click()
        self.settle()

    def type(self, label, words):
        self.field(label).fill(words)
        self.field(label).press("Enter")
        self.settle()

    def choose(self, label, option):
        self.field(label).select_option(label=option)
        self.settle()

    def give(self, path, button="Upload a file"):
        with self.page.expect_file_chooser() as chooser:
            self.button(button).click()
        chooser.value.set_files(path)
        self.settle()

    def download(self, name):
        with self.page.expect_download() as started:
            self.page.get_by_role("link", name=name, exact=True).first.click()
        return started.value.path()

    def left_of(self, first, second):
        return (
            self.page.locator(first).bounding_box()["x"]
            < self.page.locator(second).bounding_box()["x"]
        )
