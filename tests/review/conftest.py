import shutil

import pytest


@pytest.fixture(scope="module")
def browser():
    playwright = pytest.importorskip("playwright.sync_api", reason="see docs/development.md")
    chromium = shutil.which("chromium") or shutil.which("google-chrome")
    if chromium is None:
        pytest.skip("needs Chromium: see docs/development.md")
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=chromium)
