import os

import pytest

from tests.browsing import CHROMIUM, chromium, serving


@pytest.fixture(scope="package")
def service(shared_database):
    with serving(shared_database) as running:
        yield running


@pytest.fixture(scope="package")
def browser():
    if not CHROMIUM:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("no Chromium is installed")
    with chromium() as running:
        yield running


@pytest.fixture
def page(browser):
    """A page on which any script error, or anything that its policy blocks, fails the test."""
    with browser.new_context(viewport={"width": 1400, "height": 1000}) as context:
        context.set_default_timeout(120_000)
        page, problems = context.new_page(), []
        page.on("pageerror", lambda error: problems.append(str(error)))
        page.on("console", lambda line: "Content Security Policy" in line.text and problems.append(line.text))
        page.on("dialog", lambda dialog: problems.append("a script ran"))
        yield page
        assert problems == []
