"""The real service in a process of its own, and real Chromium."""

import re
import shutil
import subprocess
import sys
from contextlib import contextmanager

import requests

CHROMIUM = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)


class Service(requests.Session):
    def __init__(self, link):
        super().__init__()
        self.link, self.trust_env = link, False
        self.address, self.token = link.split("/?token=")
        self.headers["Authorization"] = f"Bearer {self.token}"

    def request(self, method, url, **options):
        return super().request(method, self.address + url, **{"timeout": 300} | options)


@contextmanager
def serving(database):
    words = [sys.executable, "-m", "interloom", "--db", str(database.target), "serve", "--port", "0"]
    with subprocess.Popen(words, stderr=subprocess.PIPE, text=True) as process:
        try:
            link = next(found[0] for line in process.stderr if (found := re.search(r"http://\S+", line)))
            with Service(link) as service:
                yield service
        finally:
            process.terminate()


@contextmanager
def chromium():
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright, playwright.chromium.launch(executable_path=CHROMIUM) as browser:
        yield browser
