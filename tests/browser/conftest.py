from contextlib import ExitStack

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.browser.visitors import PATIENCE_MS, PHONE, Visitor
from tests.processes import CHROMIUM

QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]
# A page lives for a few seconds, which is too short to repay optimising its scripts or emulating a graphics card.
THRIFTY = ["--js-flags=--max-optimized-bytecode-size=0 --no-maglev --min-semi-space-size=16"]
THRIFTY += ["--disable-software-rasterizer"]


# Playwright holds the thread's event loop while it runs, so it must stop before other packages' tests start.
@pytest.fixture(scope="module")
def chromium():
    assert CHROMIUM, "chromium is not on PATH"
    expect.set_options(timeout=PATIENCE_MS)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=QUIET + THRIFTY)


@pytest.fixture
def visit(chromium, server):
    """`visit("#design")` opens the page in a new browser context. Any fault that it meets fails the test.

    Animations are costly to draw, so they are off unless the test passes `**ANIMATED`.
    """
    visitors = []

    def open_page(address="", *, base=f"{server.url}/", **options):
        context = stack.enter_context(chromium.new_context(**{"reduced_motion": "reduce", **options}))
        visitors.append(Visitor.arriving(context, base))
        return visitors[-1].go(address)

    with ExitStack() as stack:
        yield open_page
        assert [fault for visitor in visitors for fault in visitor.faults()] == []


@pytest.fixture(scope="module")
def studio(chromium, server):
    with chromium.new_context(reduced_motion="reduce") as context:
        yield Visitor.arriving(context, f"{server.url}/").go("healthz")


@pytest.fixture
def designer(studio):
    """A visitor with a new design of the usual game, and nothing else in their browser.

    Loading the page is most of a short test's work, so a file's tests share this tab. One that leaves more behind than
    designs, such as a match or another window size, calls `arrive(visit)` for a browser of its own.
    """
    studio.start_afresh()
    studio.go("#design&rules=rpsls")
    expect(studio.page).to_have_url(f"{studio.base}#design")
    studio.has_verdict("Balanced")
    yield studio
    assert studio.faults() == []


@pytest.fixture
def friends(visit):
    """Alex and Sam, who is on a phone, at the start of a best of three."""
    alex = visit().start(name="Alex")
    sam = visit(alex.invite_link(), **PHONE).join("Sam")
    alex.sees("Choose your move")
    return alex, sam
