import re
import time

import pytest
from playwright.sync_api import expect

from tests.browser.visitors import MARKUP, PHONE, circle
from tests.players import Table, ok
from tests.processes import Server

pytestmark = pytest.mark.slow


@pytest.fixture
def friends(visit):
    alex = visit().start(name="Alex")
    return alex, visit(alex.invite_link(), **PHONE).join("Sam")


def match_id(visitor):
    visitor.page.wait_for_url(re.compile("#match="))
    return re.search(r"match=(\w+)", visitor.page.url)[1]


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


def test_a_guest_sees_the_terms_first_and_the_invite_is_never_in_a_request_line(visit, server, api):
    alex = visit().start(name="Alex", game="Rock Paper Scissors Well", length="Best of 5", time_for_a_turn="5 minutes")
    link = alex.invite_link()
    invite = link.partition("&invite=")[2]
    sam = visit(link)
    sam.sees("Alex challenges you", "Best of 5", "5 minutes to choose", "Well beats Rock and Scissors")
    assert ok(api.get(f"/v1/matches/{match_id(alex)}"))["status"] == "waiting"

    sam.join().sees("Choose your move")
    assert invite not in sam.page.url
    assert invite not in server.output()
    assert not [each for each in sam.requests if invite in each.url.partition("#")[0] or each.headers.get("referer")]
    visit(link).sees("This invite has been used")


def test_a_reload_mid_round_keeps_the_move(friends):
    alex, sam = friends
    alex.play("Spock")
    sam.sees("Locked in")
    alex.page.reload()
    alex.sees("You chose Spock")
    sam.play("Scissors")
    alex.has_verified(1, "Spock smashes Scissors")


def test_a_closed_tab_reveals_when_its_match_is_opened_again(friends):
    alex, sam = friends
    alex.play("Paper")
    sam.sees("Locked in")
    alex.page.close()
    sam.play("Rock")
    sam.sees("Revealing…")
    back = alex.new_tab("")
    back.find("link", "Against Sam").click()
    back.has_verified(1, "Paper covers Rock")


def test_a_reload_keeps_a_seat_whose_reply_was_lost(visit):
    alex = visit().start()
    sam = visit(alex.invite_link())
    sam.excuse("ERR_FAILED")
    sam.page.route("**/join", lambda route: (route.fetch(), route.abort()), times=1)
    sam.page.clock.install()
    sam.page.clock.pause_at(time.time() + 60)  # so the page cannot retry by itself
    with sam.page.expect_event("requestfailed"):
        sam.join("Sam")
    alex.sees("Choose your move")
    sam.page.reload()
    sam.play("Rock")
    alex.sees("Locked in")


def test_two_tabs_hold_the_two_seats(visit):
    first = visit().start(name="Left")
    second = first.new_tab(first.invite_link()).join("Right")
    second.play("Rock")
    first.page.reload()
    second.page.reload()
    first.play("Paper")
    first.has_score(1, 0)
    second.has_score(0, 1)


def test_one_tab_has_a_seat_at_a_time(friends):
    alex, sam = friends
    alex.play("Lizard")
    moved = alex.new_tab(alex.page.url)
    moved.press("Play here as Alex")
    alex.sees("Playing in another tab")
    sam.play("Spock")
    moved.has_verified(1, "Lizard poisons Spock")
    alex.press("Play here")
    moved.sees("Playing in another tab")
    alex.has_score(1, 0)


def test_strangers_meet(visit):
    first = visit().start("A stranger", name="Kim")
    first.sees("Waiting for an opponent")
    second = visit().start("A stranger")
    second.sees("Kim")
    first.play("Rock")
    second.play("Paper")
    first.has_verified(1, "Paper covers Rock")


@pytest.mark.parametrize(("bot", "game"), [("Optimal bot", "Rock Paper Scissors"), ("Adaptive bot", "RPS-9")])
def test_a_bot_plays_and_takes_a_resignation_and_a_rematch(visit, bot, game):
    alex = visit().start(bot, game=game, length="Best of 5")
    alex.sees("Choose your move")
    alex.find("button", "Rock").dblclick(delay=150)
    alex.has_verified(1, "Rock")
    alex.press("Resign")
    alex.page.get_by_role("dialog").get_by_role("button", name="Resign").click()
    alex.sees("You resigned.")
    expect(alex.page.locator(".rounds li")).to_have_count(1)
    alex.press("Play again")
    alex.sees("Choose your move", game, bot)


def test_one_of_101_moves_is_found_by_typing_or_by_arrows(visit):
    alex = visit().start("Optimal bot", game="RPS-101", length="Best of 9")
    alex.sees("Choose your move")
    alex.find("searchbox", "Find a move").fill("video")
    alex.page.keyboard.press("Enter")
    alex.has_verified(1, "Video Game")
    for key in ("Tab", "ArrowRight", "Enter"):
        alex.page.keyboard.press(key)
    alex.has_verified(2, "Airplane")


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
    watcher = visit()
    watcher.page.clock.install(time=time.time() + 7200)
    watcher.go(f"#match={table.a.match['id']}")
    expect(watcher.page.get_by_role("timer")).to_have_text(re.compile(r"^9:\d\d$"))
    watcher.page.clock.fast_forward("05:00")
    expect(watcher.page.get_by_role("timer")).to_have_text(re.compile(r"^4:\d\d$"))


def test_a_timeout_ends_the_match(visit, api):
    opened = ok(api.post("/v1/matches", json={"turn_seconds": 5, "name": "Alex"}))
    path = f"/v1/matches/{opened['match']['id']}"
    sam = visit(f"#match={opened['match']['id']}&invite={opened['invite']}").join()
    sam.play("Rock")
    headers = {"Authorization": f"Bearer {opened['token']}"}
    ok(api.put(f"{path}/rounds/1/commitment", json={"commitment": "0" * 64}, headers=headers))
    sam.sees("You win the match", re.compile("Alex.? ran out of time"))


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
    watcher = visit()
    for visitor in (alex, watcher):
        visitor.page.route(f"**/v1/matches/{match_id(alex)}", swap_the_move)
    watcher.go(alex.page.url).sees("Round 1 failed this browser's check")
    alex.page.reload()
    alex.sees("do not hash to its commitment")
    for visitor in (alex, watcher):
        expect(visitor.page.locator(".verified")).to_have_count(0)


def test_a_move_outlasts_a_restart_of_the_server(visit, start, redis):
    server = start(Server, redis_url=redis.url)
    alex = visit(base=f"{server.url}/").start("Optimal bot")
    alex.excuse("net::ERR_")
    alex.sees("Choose your move")
    server.kill()
    alex.play("Spock")
    alex.sees("You chose Spock")
    server.start()
    alex.has_verified(1, "Spock")


def test_the_page_asks_for_an_api_key_once(visit, start, redis):
    server = start(Server, redis_url=redis.url, api_keys="open-sesame")
    alex = visit(base=f"{server.url}/")
    alex.excuse("401")
    alex.start()
    for key, prompt in (("guess", "This server needs a key"), ("open-sesame", "That key was not accepted")):
        alex.sees(prompt)
        alex.page.get_by_label("Key", exact=True).fill(key)
        alex.press("Continue")
    visit(alex.invite_link(), base=alex.base).join().sees("Choose your move")
    alex.go("#design").page.reload()
    alex.press("Play this game")
    alex.sees("Start the match")


@pytest.mark.parametrize("address", ["#match=absent", "#match=a/b?c", "#rules=absent"])
def test_a_dead_link_is_explained(visit, address):
    visitor = visit(address)
    visitor.excuse("404")
    visitor.sees("That did not open")
    visitor.find("link", "Start a match").click()
    visitor.sees("Start the match")


def test_a_wrong_invite_is_explained(visit):
    sam = visit(visit().start().invite_link() + "x")
    sam.excuse("403")
    sam.join()
    expect(sam.page.get_by_role("alert")).to_contain_text("invite")
