import os
import shutil

import pytest

BROWSERS = ("chromium", "chromium-browser", "google-chrome")
# Without these, Chromium calls its makers when it starts.
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]


@pytest.fixture(scope="module")
def browser():
    path = next(filter(None, map(shutil.which, BROWSERS)), None)
    if path is None:
        required = os.environ.get("THORGANBY_REQUIRE_BROWSER")
        give_up = pytest.fail if required else pytest.skip
        give_up(f"the pages were not tested in a browser: none of {', '.join(BROWSERS)} is on PATH")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=QUIET)
