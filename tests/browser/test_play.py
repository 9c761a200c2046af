import json
import re
import time

import pytest
from playwright.sync_api import expect

from tests.browser.visitors import MARKUP, PHONE, about, circle
from tests.deadlines import hasten
from tests.players import Table, ok
from tests.processes import Server

pytestmark = pytest.mark.slow


def test_friends_play_a_match_that_a_third_watches(visit, friends):
    alex, sam = friends
    watcher = visit(alex.find("textbox", "Link for spectators").input_value())
    rounds = [
        ("Lizard", "Lizard", "Lizard draws with Lizard"),
        ("Spock", "Rock", "Spock vaporizes Rock"),
        ("Paper", "Scissors", "Scissors cuts Paper"),
        ("Rock", "Lizard", "Rock crushes Lizard"),
    ]
    for number, (a, b, sentence) in enumerate(rounds, 1):
        alex.play(a)
        sam.play(b)
        for visitor in (alex, sam, watcher):
            visitor.has_verified(number, sentence)
    alex.has_score(2, 1)
    sam.has_score(1, 2)
    alex.sees("You win the match")
    sam.hears("Round 4: Rock crushes Lizard")
    watcher.sees(re.compile("Alex.? wins the match"))

    alex.page.reload()
    alex.sees("You win the match")
    expect(alex.page.locator(".rounds .text")).to_contain_text([sentence for *_, sentence in reversed(rounds)])
    expect(alex.page.locator(".rounds .verified")).to_have_count(4)


@pytest.mark.parametrize(("bot", "game"), [("Optimal bot", "Rock Paper Scissors"), ("Adaptive bot", "RPS-9")])
def test_a_bot_plays_and_takes_a_resignation_and_a_rematch(visit, bot, game):
    alex = visit().start(bot, game=game, length="Best of 5")
    alex.sees("Choose your move")
    alex.find("button", "Rock").dblclick(delay=150)
    alex.has_verified(1, "Rock")
    alex.press("Resign")
    alex.answer("Resign")
    alex.sees("You resigned.")
    expect(alex.page.locator(".rounds li")).to_have_count(1)
    first = alex.match_id()
    alex.find("button", "Play again").dblclick()
    alex.sees("Choose your move", game, bot)
    expect(alex.page.get_by_role("timer")).to_have_text(re.compile(r"^[01]:\d\d$"))
    alex.page.go_back()
    alex.sees("You resigned.")
    assert alex.match_id() == first
    assert sum(each.method == "POST" and each.url.endswith("/rematch") for each in alex.requests) == 1


def test_markup_in_names_stays_text(visit, api):
    rules = ok(api.post("/v1/rule-sets", json=circle(MARKUP, name=MARKUP[2], credit=MARKUP[0])))["id"]
    alex = visit(f"#rules={rules}").start(name=MARKUP[0])
    sam = visit(alex.invite_link())
    sam.sees(f"{MARKUP[0]} challenges you")
    sam.join(MARKUP[1])
    alex.play(MARKUP[1])
    sam.play(MARKUP[2])
    for visitor in (alex, sam):
        visitor.has_verified(1, f"{MARKUP[1]} beats {MARKUP[2]}")
        expect(visitor.page.locator("main script, main img:not(.picture), main b b")).to_have_count(0)
    expect(alex.page.locator(".who bdi")).to_have_text(MARKUP[:2])


def test_the_countdown_ignores_a_wrong_clock(visit, api):
    table = Table(api, start_seconds=600)
    watcher = visit("healthz")
    watcher.page.clock.install(time=time.time() + 7200)
    # The page reads the match twice before it waits for news, and each reply sets the countdown.
    with watcher.page.expect_request(lambda request: "after=" in request.url):
        watcher.go(f"#match={table.a.match['id']}")
    expect(watcher.page.get_by_role("timer")).to_have_text(re.compile(r"^9:\d\d$"))
    watcher.page.clock.fast_forward("05:00")
    expect(watcher.page.get_by_role("timer")).to_have_text(re.compile(r"^4:\d\d$"))


def swap_the_move(route):
    """Stands for a server that says seat b played Paper."""
    match = route.fetch().json()
    if played := match.get("last_round"):
        played["b"] |= {"move": "Paper", "move_as_sent": "Paper"}
        played |= {"outcome": "b", "text": "Paper covers Rock"}
    route.fulfill(json=match)


def test_a_changed_move_gets_no_mark(visit, friends):
    alex, sam = friends
    alex.play("Rock")
    sam.play("Scissors")
    alex.has_verified(1, "Rock crushes Scissors")
    watcher = visit("healthz")
    for visitor in (alex, watcher):
        visitor.page.route(f"**/v1/matches/{alex.match_id()}", swap_the_move)
    watcher.go(alex.page.url).sees("Round 1 failed this browser's check")
    alex.page.reload()
    alex.sees("do not hash to its commitment")
    for visitor in (alex, watcher):
        expect(visitor.page.locator(".verified")).to_have_count(0)
        visitor.page.unroute_all(behavior="wait")


def test_the_page_asks_for_an_api_key_once(visit, start, redis):
    server = start(Server, redis_url=redis.url, api_keys="open-sesame")
    alex = visit(base=f"{server.url}/")
    alex.excuse("401")
    alex.press("Start the match")
    for key, prompt in (("guess", "This server needs a key"), ("open-sesame", "That key was not accepted")):
        alex.sees(prompt)
        alex.page.get_by_label("Key", exact=True).fill(key)
        alex.press("Continue")
    visit(alex.invite_link(), base=alex.base).join().sees("Choose your move")
    alex.go("#design").has_verdict("Balanced")
    alex.page.reload()
    alex.has_verdict("Balanced")
    alex.press("Play this game")
    alex.sees("Start the match")


def test_one_of_101_moves_is_found_by_typing_tapping_or_arrows(visit):
    alex = visit(**PHONE).start("Optimal bot", game="RPS-101", length="Best of 21")
    search, keys = alex.find("searchbox", "Find a move"), alex.page.locator(".tray .move:visible")
    search.fill("video")
    alex.page.keyboard.press("Enter")
    alex.has_verified(1, "Video Game")
    search.fill("drag")
    alex.find("button", "Dragon").tap()
    alex.has_verified(2, "Dragon")
    expect(keys).to_have_count(101)

    search.press("ArrowDown")
    expect(keys.first).to_be_focused()
    alex.page.keyboard.press("ArrowDown")
    first, below = keys.first.bounding_box(), alex.page.locator(":focus").bounding_box()
    assert below["x"] == first["x"]
    assert first["height"] < below["y"] - first["y"] < 2 * first["height"]
    assert alex.page.locator(".rules li b").all_text_contents() == keys.all_text_contents()


def test_the_clock_score_and_result_stay_in_sight_on_a_phone(visit):
    alex = visit(**PHONE).start("Optimal bot", game="RPS-101")
    alex.play("Air")
    alex.has_verified(1, "Air")
    alex.find("button", "Resign").scroll_into_view_if_needed()
    expect(alex.page.get_by_role("heading", level=1)).not_to_be_in_viewport()
    expect(alex.page.get_by_role("timer")).to_be_in_viewport()
    alex.press("Resign")
    alex.answer("Resign")
    expect(alex.page.locator(".stage").get_by_text("You resigned.")).to_be_in_viewport()


def test_a_held_enter_key_makes_one_move(visit):
    alex = visit().start("Optimal bot", length="Best of 9")
    alex.sees("Choose your move")
    alex.find("button", "Rock").focus()
    alex.page.keyboard.down("Enter")
    alex.has_verified(1, "Rock")
    alex.page.keyboard.down("Enter")  # a repeat, since the key has not come up
    alex.page.keyboard.up("Enter")
    alex.play("Paper")
    alex.has_verified(2, "Paper")
    expect(alex.page.locator(".throw.near > span")).to_have_text("Paper")


def test_the_first_turn_s_clock_is_stated_and_whoever_missed_it_is_named(friends, redis):
    alex, sam = friends
    alex.sees("1 minute a turn, 1 day for the first")
    alex.play("Rock")
    sam.sees("Locked in")
    hasten(redis, alex.match_id())
    alex.sees("No result", about("Sam", " did not make a first move in time"))
    sam.sees("You did not make a first move in time")


def test_a_timeout_ends_the_match(visit, api, redis):
    table = Table(api)
    table.lock("rock", "paper")
    ok(table.b.reveal())
    hasten(redis, table.a.match["id"])
    watcher = visit(f"#match={table.a.match['id']}")
    watcher.sees(about("Player B", " wins the match"), about("Player A", " ran out of time"))


def test_a_question_closes_when_its_answer_would_mean_something_else(friends):
    alex, sam = friends
    alex.play("Rock")
    alex.press("Cancel the match")
    alex.sees("you resign, and they win")
    expect(alex.find("button", "Keep playing")).to_be_focused()
    sam.play("Scissors")
    expect(alex.page.get_by_role("dialog")).to_have_count(0)
    alex.has_score(1, 0)

    alex.press("Resign")
    alex.sees(about("Sam", " wins the match."))
    sam.press("Resign")
    sam.answer("Resign")
    alex.sees("You win the match")
    expect(alex.page.get_by_role("dialog")).to_have_count(0)


def test_the_lobby_orders_times_that_have_no_fraction(visit, api):
    """As text, a whole second sorts after the moments that follow it."""
    alex = visit("healthz")  # The page would fetch the true record of a seat that had none yet.
    for finished_at, name in [("2030-01-01T00:00:06Z", "Early"), ("2030-01-01T00:00:06.018000Z", "Late")]:
        match = ok(Table(api, name=name).a.resign()) | {"finished_at": finished_at}
        record = {"match": match, "side": "b", "title": "A game", "seen": 1000 * time.time()}
        for kind, kept in [("seat", {}), ("seen", record)]:
            entry = [f"rpsls:/:{kind}:{match['id']}:b", json.dumps(kept)]
            alex.page.evaluate("([key, value]) => localStorage.setItem(key, value)", entry)
    alex.go("")
    expect(alex.find("region", "Your matches").get_by_role("listitem")).to_contain_text(["Late", "Early"])


def test_the_lobby_follows_a_match_and_keeps_its_result(friends, api):
    alex, sam = friends
    sam.play("Scissors")
    alex.sees("Locked in")
    watching = sam.new_tab("")
    row = watching.find("region", "Your matches").get_by_role("listitem")
    expect(row).to_contain_text(re.compile("Alex.*0.0Their moveRock Paper Scissors Lizard Spock"))
    expect(row).to_be_in_viewport()
    alex.play("Rock")
    expect(row).to_contain_text(re.compile("0.1Your move"))
    alex.press("Resign")
    alex.answer("Resign")
    expect(row).to_contain_text("Won")

    watching.page.reload()
    with watching.page.expect_download() as download:
        watching.find("link", "Receipt").click()
    assert json.loads(download.value.path().read_text())["receipt"].count(".") == 2
    transcript = ok(api.get(watching.find("link", "Transcript").get_attribute("href")))
    assert transcript["match"]["result"] == {"outcome": "b", "reason": "resigned"}


def test_a_result_in_the_lobby_says_why_if_the_score_does_not(friends):
    alex, sam = friends
    alex.play("Rock")
    sam.play("Scissors")
    alex.has_score(1, 0)
    alex.press("Resign")
    alex.answer("Resign")
    alex.sees("You resigned.")
    expect(alex.go("#").find("region", "Your matches")).to_contain_text("1–0LostYou resigned.")


def test_a_tab_in_a_pasted_name_is_a_space(visit):
    alex = visit().start("Optimal bot", name="Alex\tSmith")
    assert alex.page.locator(".who bdi").first.text_content() == "Alex Smith"


FILL_STORAGE = """(key) => {
    let filler = "";
    for (let size = 1 << 23; size; size >>= 1) {
        try {
            localStorage.setItem(key, filler + "x".repeat(size));
            filler += "x".repeat(size);
        } catch {}
    }
}"""


def test_a_match_goes_on_when_storage_fills_and_says_what_to_delete_when_it_cannot(friends):
    alex, sam = friends
    alex.page.evaluate(FILL_STORAGE, "first")
    alex.play("Rock")
    sam.play("Scissors")
    alex.has_verified(1, "Rock crushes Scissors")

    alex.page.evaluate(FILL_STORAGE, "second")
    alex.play("Paper")
    alex.sees("No room to keep your move", "Delete a design")
    alex.page.evaluate("localStorage.removeItem('first')")
    alex.press("Try again")
    alex.play("Paper")
    sam.play("Rock")
    alex.sees("You win the match")
