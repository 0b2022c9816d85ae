import shutil
from importlib.util import find_spec

import pytest
from support import require


@pytest.fixture(scope="module")
def browser():
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    require(chromium and find_spec("playwright"), "playwright and Chromium")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def visit(browser):
    """Opens a file offline. The test fails if the page asks for anything else, or if a script breaks."""
    context, faults = browser.new_context(offline=True), []

    def opened(path, width=1200):
        tab = context.new_page()
        tab.set_viewport_size({"width": width, "height": 900})
        tab.on("request", lambda request: request.url == path.as_uri() or faults.append(request.url))
        tab.on("pageerror", lambda error: faults.append(error))
        tab.on("dialog", lambda dialog: (faults.append(dialog.message), dialog.dismiss()))
        tab.goto(path.as_uri())
        return tab

    yield opened
    context.close()
    assert faults == []
