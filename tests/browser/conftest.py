from contextlib import ExitStack

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.browser.visitors import PATIENCE_MS, PHONE, Visitor
from tests.processes import CHROMIUM

QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]


# Playwright holds the thread's event loop while it runs, so it must stop before other packages' tests start.
@pytest.fixture(scope="module")
def chromium():
    assert CHROMIUM, "chromium is not on PATH"
    expect.set_options(timeout=PATIENCE_MS)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=QUIET)


@pytest.fixture
def visit(chromium, server):
    """`visit("#design")` opens the page in a new browser context. Any fault that it meets fails the test."""
    visitors = []

    def open_page(address="", *, base=f"{server.url}/", **options):
        context = stack.enter_context(chromium.new_context(**options))
        visitors.append(Visitor.arriving(context, base))
        return visitors[-1].go(address)

    with ExitStack() as stack:
        yield open_page
        assert [fault for visitor in visitors for fault in visitor.faults()] == []


@pytest.fixture
def friends(visit):
    """Alex and Sam, who is on a phone, at the start of a best of three."""
    alex = visit().start(name="Alex")
    return alex, visit(alex.invite_link(), **PHONE).join("Sam")
