"""The page works on any screen, by keyboard, with a screen reader and behind a proxy."""

import subprocess
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import permutations
from threading import Thread

import pytest
from playwright.sync_api import expect

from tests.browser.designers import PENALTY, TYPES, open_file
from tests.browser.tournaments import Cup
from tests.browser.visitors import ANIMATED, PHONE, Visitor, circle
from tests.players import ok

pytestmark = pytest.mark.slow

AXE = "axe-core@4.14.1"
VIOLATIONS = "axe.run({preload: false, resultTypes: ['violations']}).then((results) => results.violations)"
LINES = "(name) => { const text = new Range(); text.selectNodeContents(name); return text.getClientRects().length; }"
LONG = ["W" * 64, "M" * 64, "ש" * 64]


@pytest.fixture(scope="module")
def axe(tmp_path_factory):
    folder = tmp_path_factory.mktemp("axe")
    subprocess.run(["npm", "install", "--silent", "--no-save", "--prefix", folder, AXE], check=True)
    return (folder / "node_modules/axe-core/axe.min.js").read_text()


def overflow(visitor):
    return visitor.page.evaluate("document.documentElement.scrollWidth") - visitor.page.viewport_size["width"]


@pytest.mark.parametrize(
    "screen", [{"color_scheme": "light"}, {"color_scheme": "dark", **PHONE}], ids=["desk", "phone"]
)
def test_every_view_passes_axe_and_fits_the_screen(visit, api, axe, screen):
    def audit(visitor, text):
        visitor.sees(text)
        if not visitor.page.evaluate("'axe' in window"):
            visitor.page.evaluate(axe)
        violations = visitor.page.evaluate(VIOLATIONS)
        assert [
            (each["id"], node["html"], node["failureSummary"]) for each in violations for node in each["nodes"]
        ] == []
        assert overflow(visitor) <= 0

    alex = visit(**screen)
    audit(alex, "Start the match")
    audit(alex.start(length="Best of 1"), "Waiting for an opponent")
    sam = visit(alex.invite_link(), **screen)
    audit(sam, "challenges you")
    sam.join().play("Rock")
    audit(sam, "You chose Rock")
    alex.play("Paper")
    audit(alex, "You win the match")
    sam.press("Play again")
    audit(alex, "offers a rematch")
    audit(alex.go("#rules=rps-25"), "25 moves")
    alex.go("#rules=penalty").sees("Two sides")
    alex.start("Optimal bot", length="First to 500").play("Left")
    audit(alex, "Round 1 verified")
    alex.press("Resign")
    alex.answer("Resign")
    audit(alex.go("#tournaments"), "Run a tournament")
    cup = Cup(api, "knockout", [*LONG, "Ann", "Bob"], name=LONG[0])
    audit(alex.go(f"{cup.address}&key={cup.key}"), "You are the organiser")
    cup.start().play_stage()
    audit(alex, "Stage 2")
    league = Cup(api, "swiss", LONG).start().play_stage().play_stage()
    audit(alex.go(f"{league.address}&token={league.tokens['p1']}"), "You finished")
    alex.go("#design").find("gridcell", "Rock beats Lizard").click()
    alex.find("textbox", "New move").fill("Well")
    alex.press("Add")
    alex.has_verdict("Not a game yet")
    audit(alex, "Apply the repair")
    alex.press("Apply the repair")
    alex.has_verdict("Balanced")
    alex.find("rowheader", "Rock: edit").click()
    audit(alex, "Remove move")
    alex.answer("Cancel")
    alex.paste_rules("Deck,Opponent,Wins,Losses\n" + "".join(f"{a},{b},30,20\n" for a, b in permutations(LONG, 2)))
    alex.sees("Win rates")
    alex.has_verdict("Balanced")
    alex.page.get_by_text("Likely shares of optimal play").click()
    audit(alex, "Chance of any")
    alex.press("Change: What is in each column?")
    audit(alex, "Continue")
    alex.answer("Cancel")
    alex.press("Your designs")
    audit(alex, "Open now")
    alex.answer("Close")
    alex.excuse("422")
    open_file(alex, '["Ant", "Man", "Elephant"]')
    audit(alex, "Man beats Ant")
    alex.answer("Cancel")
    open_file(alex, TYPES)
    alex.has_verdict("Unbalanced")
    alex.page.get_by_text("Limits on the repair").click()
    audit(alex, "The widest gap")
    open_file(alex, PENALTY)
    alex.has_verdict("Kicker has the edge")
    audit(alex, "Who plays the rows")


def test_the_longest_names_fit_a_phone(visit, api):
    rules = ok(api.post("/v1/rule-sets", json=circle(LONG, name=LONG[0])))["id"]
    alex = visit(f"#rules={rules}", **PHONE)
    alex.sees("Start the match")
    assert overflow(alex) <= 0
    alex.start("Optimal bot", name=LONG[1]).play(LONG[0])
    alex.has_verified(1, LONG[0])
    assert overflow(alex) <= 0
    alex.go("#design").paste_rules("\n".join(f"{LONG[0]} beats {name}" for name in LONG[1:]))
    alex.has_verdict("Not a game yet")
    assert overflow(alex) <= 0


def test_large_text_breaks_no_word_of_the_navigation(visit):
    alex = visit(**PHONE)
    alex.sees("Start the match")
    alex.page.evaluate("document.documentElement.style.fontSize = '200%'")
    links = alex.find("navigation", "Sections").get_by_role("link")
    assert links.evaluate_all(f"(links) => links.map({LINES})") == [1, 1, 1, 1]
    assert overflow(alex) <= 0


def test_a_move_s_button_is_as_wide_as_its_longest_word(visit, api):
    rules = ok(api.post("/v1/rule-sets", json=circle(["Hippopotamus", "Tyrannosaurus", "Ant"])))["id"]
    alex = visit(f"#rules={rules}", **PHONE)
    alex.sees("Tyrannosaurus")
    assert alex.page.locator(".move .name").evaluate_all(f"(names) => names.map({LINES})") == [1, 1, 1]
    expect(alex.find("searchbox", "Find a move")).to_be_hidden()


def test_a_name_in_the_standings_is_cut_at_its_end_whichever_way_it_runs(visit, api):
    league = Cup(api, "swiss", LONG).start()
    wall = visit(league.address, **PHONE)
    wall.sees("Standings")
    for cell in wall.page.locator(".standings tbody th").all():
        assert cell.locator("bdi").bounding_box()["width"] < cell.bounding_box()["width"]


def test_the_moves_stay_put_and_in_sight_on_a_phone(visit):
    alex = visit(**PHONE, **ANIMATED).start("Optimal bot", length="Best of 9")
    alex.sees("Choose your move")
    lowest = alex.find("button", "Lizard")
    before = alex.find("group", "Moves").bounding_box()
    lowest.tap()
    alex.has_verified(1, "Lizard")
    assert alex.find("group", "Moves").bounding_box() == before
    expect(lowest).to_be_in_viewport(ratio=0.99)
    expect(alex.page.get_by_role("timer")).to_be_in_viewport()


def test_a_match_is_played_by_keyboard_alone(visit):
    alex = visit()

    def tab_to(target):
        expect(target).to_be_visible()
        for _ in range(30):
            alex.page.keyboard.press("Tab")
            if target.evaluate("element => element === document.activeElement"):
                return
        pytest.fail(f"Tab does not reach {target}")

    tab_to(alex.page.get_by_role("radio", name="A friend"))
    for key in ("ArrowDown", "ArrowDown"):
        alex.page.keyboard.press(key)
    tab_to(alex.find("button", "Start the match"))
    alex.page.keyboard.press("Enter")
    alex.hears("Choose your move")
    tab_to(alex.find("button", "Spock"))
    alex.page.keyboard.press("Space")
    alex.hears("Round 1:")
    expect(alex.find("button", "Spock")).to_be_focused()


@pytest.fixture
def prefixed(api):
    """The server's address behind a proxy that adds /games."""

    class Proxy(BaseHTTPRequestHandler):
        def forward(self):
            body = self.rfile.read(int(self.headers["content-length"] or 0))
            reply = api.request(
                self.command, self.path.removeprefix("/games"), content=body, headers=self.headers.items()
            )
            self.send_response_only(reply.status_code)
            for header in reply.headers.items():
                self.send_header(*header)
            self.end_headers()
            self.wfile.write(reply.content)

        do_GET = do_POST = do_PUT = forward  # noqa: N815

    with ThreadingHTTPServer(("127.0.0.1", 0), Proxy) as proxy:
        Thread(target=proxy.serve_forever).start()
        yield f"http://127.0.0.1:{proxy.server_port}/games/"
        proxy.shutdown()


def test_the_page_works_under_a_path(prefixed, visit):
    alex = visit("#design", base=prefixed)
    alex.has_verdict("Balanced")
    alex.press("Play this game")
    assert alex.start().invite_link().startswith(f"{prefixed}#match=")
    alex.press("Cancel the match")
    alex.sees("The match was cancelled")


def test_the_api_s_documentation_renders_from_this_server_alone(visit):
    reader = visit()
    reader.find("link", "API").click()
    reader.page.get_by_text("/v1/resolve/batch").click()
    expect(reader.page.locator("button", has_text="Try it out")).to_be_visible()
    assert reader.faults() == []


def test_the_policy_stops_an_inline_style_and_the_visitor_notices(chromium, server):
    with chromium.new_context() as context:
        visitor = Visitor.arriving(context, f"{server.url}/").go("")
        with context.expect_console_message(lambda message: message.text.startswith("CSP")):
            visitor.page.evaluate("document.body.setAttribute('style', 'display: none')")
        visitor.sees("Start the match")
        assert "CSP style-src-attr" in visitor.faults()
