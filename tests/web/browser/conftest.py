import shutil

import pytest

from tests.postgres import do_without
from tests.web.browser.seat import DESKTOP, Seat
from tests.web.serving import PATIENCE

_QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]


@pytest.fixture(scope="module")
def browser():
    program = shutil.which("chromium") or shutil.which("chromium-browser") or do_without("Chromium")
    from playwright.sync_api import expect, sync_playwright

    expect.set_options(timeout=PATIENCE * 1000)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program, args=_QUIET)
        yield browser
        browser.close()


@pytest.fixture
def sit(browser):
    """Open a link in a browser context of its own. No page may throw, or break its policy."""
    seats = []

    def sit(link, screen=DESKTOP, **options):
        context = browser.new_context(reduced_motion="reduce", **screen, **options)
        context.set_default_timeout(PATIENCE * 1000)
        seats.append(Seat(context.new_page(), link, options.get("java_script_enabled", True)))
        return seats[-1]

    yield sit
    for seat in seats:
        seat.page.context.close()
    assert [error for seat in seats for error in seat.errors] == []
